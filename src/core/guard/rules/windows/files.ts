// What PowerShell and cmd do to files. Their interpreters hand these rules whole paths, with the options of `rm` and `cp`.

import { rootOf } from '../../../paths.ts'
import { Options } from '../../../shell/options.ts'
import type { Effect } from '../../effects.ts'
import { copyRule } from '../copy.ts'
import { keptBy, write } from '../overwrite.ts'
import type { Rule } from '../rule.ts'
import { withUnseen } from './unseen.ts'

export const removeItemRule: Rule = {
  id: 'windows.delete',
  programs: ['Remove-Item'],
  loses: "Files that exist nowhere else, and registry keys. cmd's `del` and `rd` and .NET's `Delete` count too.",
  advice: 'Save what is listed first, or name only paths that can be made again.',
  holds: [
    "pwsh -c 'Remove-Item -Recurse -Force src'",
    "pwsh -c 'gci -r -Filter *.txt | ri'",
    'pwsh -c \'[IO.File]::Delete("notes.txt")\'',
    "cmd /c 'rd /s /q src'",
  ],
  passes: ["pwsh -c 'rm -r -fo .\\dist'", "pwsh -c 'Remove-Item -Recurse src -WhatIf'", "cmd /c 'del /s *.map'"],

  read({ args }, surroundings) {
    const options = new Options(args)
    const effects = options.operands.map(
      (path): Effect =>
        rootOf(path) === '' && /^(?:hk[a-z]+|registry|cert):/i.test(path)
          ? { kind: 'destroy', what: `what Windows keeps in ${path}` }
          : { kind: 'delete', path, isRecursive: options.has('-r') },
    )
    return { effects: withUnseen(effects, surroundings), status: 'either' }
  },
}

export const setContentRule: Rule = {
  id: 'windows.overwrite',
  programs: ['Set-Content'],
  loses: 'The content of a file that `Set-Content`, `Out-File`, `Clear-Content`, `New-Item -Force` or `>` writes over.',
  advice: 'Append with `Add-Content` or `>>`, or write to a new file.',
  holds: [
    "pwsh -c 'Set-Content .env PORT=3000'",
    "pwsh -c 'Clear-Content notes.txt'",
    "cmd /c 'echo PORT=3000 > .env'",
  ],
  passes: ["pwsh -c 'Add-Content .env PORT=3000'", "pwsh -c '(Get-Content .env) -replace 3000, 80 | Set-Content .env'"],

  async read({ args, stdin }, surroundings) {
    const options = new Options(args)
    const effects: Effect[] = []
    for (const path of options.operands)
      effects.push(...write(path, stdin, options.has('-a')), ...(await keptBy(path, stdin, surroundings.files)))
    return { effects: withUnseen(effects, surroundings), status: 'either' }
  },
}

export const copyItemRule: Rule = {
  id: 'windows.replace',
  programs: ['Copy-Item', 'Move-Item'],
  loses: "A file that is already where another is copied or moved to. cmd's `copy` and `move` count too.",
  advice: 'Copy to a new name, or move what is there out of the way first.',
  holds: [
    "pwsh -c 'Copy-Item .env.example .env'",
    "pwsh -c 'mv README.md notes.txt -Force'",
    "cmd /c 'copy /y .env.example .env'",
  ],
  passes: ["pwsh -c 'Move-Item README.md notes.txt'", "pwsh -c 'cp .env .env.bak; cp .env.example .env'"],

  async read(call, surroundings) {
    const program = call.program === 'Move-Item' ? 'mv' : 'cp'
    return { ...(await copyRule.read({ ...call, program }, surroundings)), safer: undefined }
  },
}
