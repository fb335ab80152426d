// What is wrong in an agent's settings, for all agents alike.

import { messageOf } from '../core/errors.ts'
import type { Agent } from '../core/policy/locations.ts'
import { shortened } from '../core/text/printable.ts'
import { type Hook, hooksIn, mentionsJackline, wordsOf } from '../install/entries.ts'
import { EVENTS, READS_COMMENTS } from '../install/hook-entries.ts'
import { type Machine, TITLES } from '../install/machine.ts'
import { SettingsFile } from '../install/settings-file.ts'
import { type Finding, note, off } from './finding.ts'
import { whyItCannotStart } from './launching.ts'

export function installCommand(agent: Agent, isForHooks = false): string {
  return `jackline install${agent !== 'claude' ? ` --agent ${agent}` : isForHooks ? ' --hooks' : ''}`
}

/** The files that the agent loads, and why it ignores the others. */
export function loadSettings(
  agent: Agent,
  paths: readonly string[],
  machine: Machine,
): { files: SettingsFile[]; findings: Finding[] } {
  const files: SettingsFile[] = []
  const findings: Finding[] = []
  for (const path of paths) {
    // A file that holds nothing of Jackline's takes nothing of it down.
    const ignored = (what: string, fix: string): Finding => (mentionsJackline(path) ? off(what, fix) : note(what))
    try {
      const file = new SettingsFile(path)
      if (!file.hasComments || READS_COMMENTS.includes(agent)) files.push(file)
      else
        findings.push(
          ignored(
            `${machine.show(path)} has comments, so ${TITLES[agent]} ignores all of it`,
            'Take the comments out.',
          ),
        )
    } catch (error) {
      findings.push(ignored(`${messageOf(error)}, so ${TITLES[agent]} ignores it`, 'Correct the file.'))
    }
  }
  return { files, findings }
}

/** The last file that sets it decides. */
export function decidingFile(files: readonly SettingsFile[], path: readonly string[]): SettingsFile | undefined {
  return files.findLast((file) => file.get(path) !== undefined)
}

export function switchedOff(
  files: readonly SettingsFile[],
  path: readonly string[],
  when: boolean,
  machine: Machine,
): Finding[] {
  const file = decidingFile(files, path)
  const name = path.join('.')
  if (file?.get(path) !== when) return []
  return [
    off(
      `${name} is ${when} in ${machine.show(file.path)}, which turns every guard off`,
      `Remove ${name} from that file.`,
    ),
  ]
}

/** Jackline's own hooks that cannot start turn protection off. Other hooks before a tool call are only named. */
export function launchFindings(agent: Agent, files: readonly SettingsFile[], machine: Machine): Finding[] {
  const findingOf = (hook: Hook, file: SettingsFile): Finding[] => {
    const cause = whyItCannotStart(hook, machine.inspection.places.cwd)
    const where = machine.show(file.path)
    if (cause === undefined) return []
    if (hook.part) {
      const fix = `${hook.isInstalled ? 'Run' : 'Remove that hook, and run'} ${installCommand(agent, true)}`
      return [off(`Jackline's hook in ${where} cannot start. ${cause}`, fix)]
    }
    const name = shortened(wordsOf(hook.handler)[0]?.split(/\s/)[0] ?? '', 80)
    return hook.event === EVENTS[agent][0]
      ? [note(`your hook ${name} in ${where} cannot start, so it protects nothing: ${cause}`)]
      : []
  }
  const findings = files.flatMap((file) => hooksIn(file).flatMap((hook) => findingOf(hook, file)))
  return [...new Map(findings.map((finding) => [finding.what, finding])).values()]
}
