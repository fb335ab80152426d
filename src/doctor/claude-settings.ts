// Claude Code's settings, and what in them turns the guards off.

import type { Platform } from '../core/host.ts'
import { type Fields, fieldsOf } from '../core/tools.ts'
import { MARKETPLACE } from '../install/claude.ts'
import { hooksIn, modsIn } from '../install/entries.ts'
import type { Machine } from '../install/machine.ts'
import type { SettingsFile } from '../install/settings-file.ts'
import { PLATFORM } from '../node/node-host.ts'
import { isRejected } from './claude-plugins.ts'
import { type Finding, off } from './finding.ts'
import { decidingFile, loadSettings, switchedOff } from './settings.ts'

const MANAGED: Record<Platform, string> = {
  linux: '/etc/claude-code',
  macos: '/Library/Application Support/ClaudeCode',
  windows: 'C:/Program Files/ClaudeCode',
}
/** The same as `--bare` and `--safe-mode`. */
const SWITCHES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']

export function claudeSettings(machine: Machine): { files: SettingsFile[]; findings: Finding[] } {
  const managed = `${MANAGED[PLATFORM]}/managed-settings.json`
  return loadSettings('claude', [...machine.settingsFiles('claude'), managed], machine)
}

/** The environment that Claude Code gives its hooks and mods. */
export function environmentIn(files: readonly SettingsFile[]): NodeJS.ProcessEnv {
  const pairs = files.flatMap(({ values }) => Object.entries(fieldsOf(values.env)))
  return { ...process.env, ...Object.fromEntries(pairs.map(([name, value]) => [name, String(value)])) }
}

/** A project's settings cannot set them. */
export function optionsOf(mod: string, files: readonly SettingsFile[], machine: Machine): Fields {
  const user = files.find(({ path }) => path === machine.hookFile('claude', 'user'))
  return fieldsOf(user?.get(['pluginConfigs', `${mod}@${MARKETPLACE}`, 'options']))
}

export function switchFindings(files: readonly SettingsFile[], env: NodeJS.ProcessEnv, machine: Machine): Finding[] {
  const managed = files.filter(({ path }) => path.startsWith(MANAGED[PLATFORM]))
  const variables = SWITCHES.filter((name) => /^(?:1|true|yes|on)$/i.test(env[name] ?? ''))
  return [
    ...switchedOff(files, ['disableAllHooks'], true, machine),
    ...switchedOff(managed, ['allowManagedHooksOnly'], true, machine),
    ...variables.map((name) => {
      const file = decidingFile(files, ['env', name])
      return off(
        `${name} is set in ${file ? machine.show(file.path) : 'the environment'}, which turns every guard off`,
        `Unset ${name}.`,
      )
    }),
  ]
}

export async function rejections(files: readonly SettingsFile[], machine: Machine): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const file of files) {
    const isNeeded = modsIn(file).length > 0 || hooksIn(file).some(({ part }) => part)
    if (isNeeded && (await isRejected(file)))
      findings.push(
        off(
          `Claude Code ignores all of ${machine.show(file.path)}, because a field in it is not valid`,
          'Run claude doctor, which names the field, and correct it.',
        ),
      )
  }
  return findings
}
