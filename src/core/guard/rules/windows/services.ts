import { NOTHING, type Rule } from '../rule.ts'

/** The nouns of the Azure, AWS and Hyper-V cmdlets that hold data. */
const HOLDS_DATA =
  /^remove-(?:az(?:resource(?:group)?|vm|disk|snapshot|storage(?:account|container|share|table)|keyvault|webapp|akscluster|cosmosdb\w+|\w*sql\w*(?:server|database)|rediscache)|s3(?:bucket|object)|rds\w+|ddbtable|ec2(?:instance|volume|snapshot)|cfnstack|vm)$/

export const cmdletServiceRule: Rule = {
  id: 'windows.services',
  programs: ['remove-*', 'invoke-sqlcmd'],
  loses: 'Cloud resources, virtual machines and tables that a cmdlet removes.',
  advice: 'Add `-WhatIf` to see what it would remove, and let the user run this.',
  holds: [
    "pwsh -c 'Remove-AzResourceGroup -Name prod -Force'",
    "pwsh -c 'Get-AzVM | Remove-AzVM -Force'",
    "pwsh -c 'Remove-S3Bucket -BucketName shop -DeleteBucketContent'",
  ],
  passes: [
    "pwsh -c 'Remove-AzResourceGroup -Name prod -WhatIf'",
    "pwsh -c 'Remove-AzTag -Name old'",
    `pwsh -c 'Invoke-Sqlcmd -Query "SELECT 1"'`,
  ],

  async read(call, { launcher }) {
    const { program, args } = call
    if (program === 'invoke-sqlcmd') {
      const flags = { query: '-Q', inputfile: '-i', serverinstance: '-S', database: '-d' }
      const words = Object.entries(flags).flatMap(([name, flag]) =>
        args.flatMap((arg, at) => (args[at - 1]?.toLowerCase() === `-${name}` ? [flag, arg] : [])),
      )
      const query = args[0]?.startsWith('-') ? [] : ['-Q', args[0] ?? '']
      return { effects: [], ...(await launcher.launch({ ...call, program: 'sqlcmd', args: [...query, ...words] })) }
    }
    if (!HOLDS_DATA.test(program)) return NOTHING
    const what = `what ${[program, ...args].join(' ')} removes, with its data`
    return { effects: [{ kind: 'destroy', what }], safer: `powershell -Command ${program.replace('remove', 'get')}` }
  },
}
