import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { mentionsJackline } from '../install/entries.ts'
import type { Machine } from '../install/machine.ts'
import { readReceipts } from '../install/receipts.ts'
import { examineAgent } from './agents.ts'
import { examineClaude } from './claude.ts'
import { claudeSettings, environmentIn, optionsOf } from './claude-settings.ts'
import type { Section } from './finding.ts'
import { policyFindings } from './policy.ts'
import { savingFindings } from './saving.ts'

/** With no agent named: each one that Jackline is installed for, or else Claude Code. */
export async function examine(named: Agent | undefined, machine: Machine): Promise<Section[]> {
  const installed = AGENTS.filter(
    (agent) => machine.settingsFiles(agent).some(mentionsJackline) || wasInstalled(agent, machine),
  )
  const agents: Agent[] = named ? [named] : installed.length > 0 ? installed : ['claude']
  const sections: Section[] = []
  for (const agent of agents)
    sections.push(await (agent === 'claude' ? examineClaude(machine) : examineAgent(agent, machine)))

  const files = agents.includes('claude') ? claudeSettings(machine).files : []
  const options = {
    guard: optionsOf('blast-guard', files, machine),
    secrets: optionsOf('secret-guard', files, machine),
    done: optionsOf('done-gate', files, machine),
  }
  const findings = [
    ...(await policyFindings(machine.inspection, options)),
    ...(await savingFindings(environmentIn(files), machine)),
  ]
  const notCovered = [
    'What a compiled program or an MCP server does by itself. Jackline catches accidents; it is no sandbox.',
  ]
  return [...sections, { title: 'Policy and snapshots', findings, notCovered }]
}

/** Its settings may have been overwritten since. */
function wasInstalled(agent: Agent, machine: Machine): boolean {
  return readReceipts(machine.root).some(({ file }) => machine.settingsFiles(agent).includes(file))
}
