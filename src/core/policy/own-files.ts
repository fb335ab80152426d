// The files that decide what the guards do. An agent that changes one is held.

import type { Inspection } from '../guard/inspection.ts'
import { projectOf } from '../guard/project.ts'
import { child } from '../paths.ts'
import { stateRoot } from '../state/state.ts'
import { realPathOf } from '../undo/real-path.ts'
import { PROJECT_FILES } from './files.ts'
import { policyFolders } from './layers.ts'

const SETTINGS = ['settings.json', 'settings.local.json']
/** The keys of Claude Code's settings that can turn a guard off. */
const HOOK_KEYS = ['hooks', 'disableAllHooks', 'enabledPlugins', 'pluginConfigs']

/** By its spelling alone, to spare most calls a look. */
export function mayBeOwnFile(path: string): boolean {
  return /\/\.claude\/?$|agent-guard\.toml$|secret-shield\.\w+$|\/settings(?:\.local)?\.json$|\/(?:trust|allowances)\/[\da-f]{8}/.test(
    path,
  )
}

/** Each with its links followed. Two of them are folders. */
export async function ownFiles(inspection: Inspection): Promise<string[]> {
  const { host, disk, places } = inspection
  const folders = [...policyFolders(await projectOf(inspection), inspection), ...(places.home ? [places.home] : [])]
  const names = [...PROJECT_FILES, '.claude/secret-shield.patterns', ...SETTINGS.map((name) => `.claude/${name}`)]
  const [state, config] = await Promise.all([
    stateRoot(host, disk.platform).catch(() => undefined),
    host.variable('CLAUDE_CONFIG_DIR'),
  ])
  const paths = [
    ...folders.flatMap((folder) => names.map((name) => child(folder, name))),
    ...(state ? [child(state, 'trust'), child(state, 'allowances')] : []),
    ...(config ? SETTINGS.map((name) => child(places.fromShell(config), name)) : []),
  ]
  return Promise.all(paths.map((path) => realPathOf(path, disk)))
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS.some((name) => path.endsWith(`/${name}`))
}

export function changesHooks(before: string, after: string): boolean {
  const hooksIn = (text: string): string => {
    const settings = JSON.parse(text.trim() || '{}')
    const variables = Object.entries(settings.env ?? {}).filter(([name]) =>
      /^(?:JACKLINE|SECRET_SHIELD|AGENT_ALLOWED)/.test(name),
    )
    return JSON.stringify([HOOK_KEYS.map((key) => settings[key]), variables])
  }
  try {
    return hooksIn(before) !== hooksIn(after)
  } catch {
    // Claude Code drops all of a file that it cannot parse.
    return true
  }
}
