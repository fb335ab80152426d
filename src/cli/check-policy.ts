import colors from 'picocolors'
import type { Inspection } from '../core/guard/inspection.ts'
import { readPolicy } from '../core/policy/policy.ts'
import { counted } from '../core/text/numbers.ts'
import { printable } from '../core/text/printable.ts'
import { tryExamples } from '../node/policy-examples.ts'

/** Tries each pattern on its own examples. Returns whether all behave as they say. */
export async function checkPolicy(inspection: Inspection, json: boolean): Promise<boolean> {
  const policy = await readPolicy({}, inspection)
  const results = await tryExamples(policy, inspection.host)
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
