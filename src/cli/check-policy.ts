import colors from 'picocolors'
import type { Inspection } from '../core/guard/inspection.ts'
import { judge } from '../core/guard/judge.ts'
import { readPolicy } from '../core/policy/policy.ts'
import { counted } from '../core/text/numbers.ts'
import { printable } from '../core/text/printable.ts'

/** Tries each pattern on its own examples. Returns whether all behave as they say. */
export async function checkPolicy(inspection: Inspection, json: boolean): Promise<boolean> {
  const policy = await readPolicy({}, inspection)
  const results: { id: string; command: string; expected: 'hold' | 'pass'; isRight: boolean }[] = []
  for (const pattern of policy.patterns) {
    const { id, examples: { holds = [], passes = [] } = {} } = pattern
    const alone = async (): Promise<typeof policy> => ({
      ...policy,
      patterns: [pattern],
      settings: { ...policy.settings, holdAlways: false },
    })
    for (const [at, command] of [...holds, ...passes].entries()) {
      const { rules } = await judge({ command, host: inspection.host, locate: async () => undefined, policy: alone })
      results.push({
        id,
        command,
        expected: at < holds.length ? 'hold' : 'pass',
        isRight: rules.includes(id) === at < holds.length,
      })
    }
  }
  const wrong = results.filter(({ isRight }) => !isRight)
  const lines = [
    ...wrong.map(
      ({ id, command, expected }) => `${colors.red('wrong')}  ${printable(`${id} should ${expected} ${command}`)}`,
    ),
    `The policy is valid: ${counted(policy.patterns.length, 'pattern')}, and ${results.length - wrong.length} of ${counted(results.length, 'example')} right.`,
    ...(policy.waiting ? [`${printable(policy.waiting)} loosens nothing until you run jackline trust.`] : []),
  ]
  process.stdout.write(`${json ? JSON.stringify({ examples: results, waiting: policy.waiting }) : lines.join('\n')}\n`)
  return wrong.length === 0
}
