import { buildCommand } from '@stricli/core'
import colors from 'picocolors'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { counted } from '../core/text/numbers.ts'
import { printable } from '../core/text/printable.ts'
import { type Finding, isOff, type Section } from '../doctor/finding.ts'
import { Machine } from '../install/machine.ts'
import { toggle } from './flags.ts'
import { described } from './help.ts'
import { inspectHere } from './here.ts'
import { jsonOf } from './json.ts'

export const doctor = buildCommand({
  docs: {
    brief: 'Prove that the guards are on',
    fullDescription: described(
      'Sends a harmless canary past each installed guard, through the real claude and a scripted model: no account,\nno tokens, and none of your other hooks or servers. Names what turns protection off here, with its fix.\nExits 1 if you are not protected.',
      ['doctor', 'doctor --agent codex', 'doctor --json'],
    ),
  },
  parameters: {
    flags: {
      agent: { kind: 'enum', values: AGENTS, optional: true, brief: 'Only this agent, not each one that has Jackline' },
      json: toggle('Print {protected, sections}'),
    },
  },
  async func({ agent, json }: { agent?: Agent; json: boolean }): Promise<void> {
    const { examine } = await import('../doctor/examine.ts')
    const sections = await examine(agent, await Machine.around(await inspectHere()))
    const problems = sections.flatMap(({ findings }) => findings).filter(isOff).length
    process.stdout.write(`${json ? jsonOf({ protected: problems === 0, sections }) : reportOf(sections, problems)}\n`)
    if (problems > 0) process.exitCode = 1
  },
})

function reportOf(sections: readonly Section[], problems: number): string {
  const gaps = [...new Set(sections.flatMap(({ notCovered }) => notCovered))]
  return [
    ...sections.map(({ title, findings }) => [colors.bold(title), ...findings.flatMap(linesOf)].join('\n')),
    [colors.bold('Not covered'), ...gaps.map((gap) => colors.dim(`  - ${gap}`))].join('\n'),
    colors.bold(
      problems === 0 ? colors.green('Protected.') : colors.red(`Not protected: ${counted(problems, 'problem')}.`),
    ),
  ].join('\n\n')
}

function linesOf(finding: Finding): string[] {
  const label = { ok: colors.green('ok  '), note: colors.yellow('note'), off: colors.red('OFF ') }[finding.status]
  return [
    `  ${label}  ${printable(finding.what)}`,
    ...('fix' in finding ? [`        Fix: ${printable(finding.fix)}`] : []),
  ]
}
