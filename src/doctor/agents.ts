// Whether an agent other than Claude Code is protected.

import { messageOf } from '../core/errors.ts'
import { child, fromNative, isWithin } from '../core/paths.ts'
import { LAYOUTS } from '../core/policy/locations.ts'
import { hooksIn } from '../install/entries.ts'
import { type Machine, TITLES } from '../install/machine.ts'
import { SettingsFile } from '../install/settings-file.ts'
import { PLATFORM } from '../node/node-host.ts'
import { type OtherAgent, proveHooks } from './agent-canary.ts'
import { codexFindings } from './codex.ts'
import { type Finding, isOff, off, type Section } from './finding.ts'
import { installCommand, launchFindings, loadSettings, switchedOff } from './settings.ts'

type Check = (files: readonly SettingsFile[], machine: Machine) => Promise<Finding[]>

const SWITCHES: Record<OtherAgent, Check> = {
  codex: codexFindings,
  gemini: geminiFindings,
  cursor: async () => [],
  copilot: copilotFindings,
}

const NOT_COVERED: Record<OtherAgent, readonly string[]> = {
  codex: [
    'What is typed into a command that is still running.',
    'Secrets that a command has printed when Codex stops waiting for it.',
  ],
  gemini: ['Folders that Gemini CLI does not trust: it runs no hooks there.'],
  cursor: ["Secrets in a command's output: Cursor lets no hook change it.", 'Tab completions.'],
  copilot: [
    'What is typed into a command that is still running.',
    "A project's hooks, until Copilot trusts its folder.",
  ],
}

export async function examineAgent(agent: OtherAgent, machine: Machine): Promise<Section> {
  const { files, findings } = loadSettings(agent, machine.settingsFiles(agent), machine)
  const hooks = files.flatMap(hooksIn).filter(({ part }) => part !== undefined)
  const fix = `Run ${installCommand(agent)}`
  if (hooks.length === 0 && !findings.some(isOff)) findings.push(off('Jackline is not installed', fix))
  findings.push(...launchFindings(agent, files, machine))
  try {
    findings.push(...(await SWITCHES[agent](files, machine)))
    if (!findings.some(isOff)) findings.push(...(await proveHooks(agent, hooks, fix)))
  } catch (error) {
    findings.push(off(messageOf(error), `Correct that, and run ${installCommand(agent)}`))
  }
  return {
    title: `${TITLES[agent]}, as hooks (tried as it would start them, without the agent itself)`,
    findings,
    notCovered: ['Secrets in a prompt or an attached file.', ...NOT_COVERED[agent]],
  }
}

async function geminiFindings(files: readonly SettingsFile[], machine: Machine): Promise<Finding[]> {
  const findings = switchedOff(files, ['hooksConfig', 'enabled'], false, machine)
  for (const file of files.filter((one) => [one.get(['hooksConfig', 'disabled'])].flat().includes('jackline')))
    findings.push(
      off(
        `hooksConfig.disabled in ${machine.show(file.path)} names jackline`,
        'Type /hooks enable jackline in Gemini CLI.',
      ),
    )

  const trust = new SettingsFile(child(machine.folder('gemini', 'user'), 'trustedFolders.json'))
  const [folder, level] =
    Object.entries(trust.values)
      .filter(([path]) => isWithin(machine.inspection.places.cwd, fromNative(path, PLATFORM)))
      .sort(([a], [b]) => b.length - a.length)[0] ?? []
  if (level === 'DO_NOT_TRUST' && files[0]?.get(['security', 'folderTrust', 'enabled']) !== false)
    findings.push(
      off(
        `Gemini CLI does not trust ${folder}, and runs no hooks there`,
        'Type /permissions in Gemini CLI, and trust the folder.',
      ),
    )
  return findings
}

async function copilotFindings(files: readonly SettingsFile[], machine: Machine): Promise<Finding[]> {
  const settings = machine.scopes.flatMap((scope) =>
    LAYOUTS.copilot.switches.map((name) => new SettingsFile(child(machine.folder('copilot', scope), name))),
  )
  // In a file of hooks, the switch counts for that file alone.
  return [settings, ...files.map((file) => [file])].flatMap((some) =>
    switchedOff(some, ['disableAllHooks'], true, machine),
  )
}
