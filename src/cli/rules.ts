import { buildCommand } from '@stricli/core'
import colors from 'picocolors'
import { allRules } from '../core/guard/rules/registry.ts'
import { isDisabled, OTHER_NAMES, readPolicy } from '../core/policy/policy.ts'
import { printable } from '../core/text/printable.ts'
import { aligned } from '../core/text/table.ts'
import { toggle } from './flags.ts'
import { described } from './help.ts'
import { inspectHere } from './here.ts'

export const rules = buildCommand({
  docs: {
    brief: "List the rules that apply here, the policy's own too, or explain one",
    fullDescription: described(
      'Lists the rules that apply here. With an id, shows commands that the rule holds and passes.',
      ['rules', 'rules git.reset'],
    ),
  },
  parameters: {
    flags: { json: toggle('Print JSON') },
    positional: {
      kind: 'tuple',
      parameters: [{ parse: String, brief: "A rule's id", placeholder: 'ID', optional: true }],
    },
  },
  async func({ json }: { json: boolean }, wanted?: string): Promise<void> {
    const policy = await readPolicy({}, await inspectHere())
    const all = [
      ...(await allRules()).map(({ id, programs, loses, advice, holds, passes }) => {
        const aliases = Object.keys(OTHER_NAMES).filter((name) => OTHER_NAMES[name]?.[0] === id)
        return { id, aliases, enabled: !isDisabled(id, '', policy), programs, loses, advice, holds, passes }
      }),
      ...policy.patterns.map(({ id, message, examples: { holds = [], passes = [] } = {} }) => ({
        id,
        aliases: [] as string[],
        enabled: true,
        programs: [],
        loses: message,
        advice: '',
        holds,
        passes,
      })),
    ]
    const chosen = all.filter(({ id, aliases }) => wanted === undefined || [id, ...aliases].includes(wanted))
    if (chosen.length === 0) throw new Error(`there is no rule ${wanted}; jackline rules lists them`)
    const lines =
      wanted === undefined
        ? aligned(chosen.map(({ id, enabled, loses }) => [printable(id), enabled ? '' : 'off', printable(loses)]))
        : chosen.flatMap(({ id, enabled, programs, loses, advice, holds, passes }) => [
            colors.bold(printable(id)) + (enabled ? '' : ' (off)'),
            ...[programs.join(', '), loses, advice].filter(Boolean).map(printable),
            ...holds.map((command) => `  ${colors.red('hold')}  ${printable(command)}`),
            ...passes.map((command) => `  ${colors.green('pass')}  ${printable(command)}`),
          ])
    process.stdout.write(`${json ? JSON.stringify(chosen) : lines.join('\n')}\n`)
  },
})
