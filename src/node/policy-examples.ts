import { judge } from '../core/guard/judge.ts'
import type { Host } from '../core/host.ts'
import type { Policy } from '../core/policy/policy.ts'

export interface Example {
  readonly id: string
  readonly command: string
  readonly expected: 'hold' | 'pass'
  readonly isRight: boolean
}

/** Tries each pattern, alone, on its own examples. */
export async function tryExamples(policy: Policy, host: Host): Promise<Example[]> {
  const results: Example[] = []
  for (const pattern of policy.patterns) {
    const { id, examples: { holds = [], passes = [] } = {} } = pattern
    const alone = async (): Promise<Policy> => ({
      ...policy,
      patterns: [pattern],
      settings: { ...policy.settings, holdAlways: false },
    })
    for (const [at, command] of [...holds, ...passes].entries()) {
      const { rules } = await judge({ command, host, locate: async () => undefined, policy: alone })
      const shouldHold = at < holds.length
      results.push({ id, command, expected: shouldHold ? 'hold' : 'pass', isRight: rules.includes(id) === shouldHold })
    }
  }
  return results
}
