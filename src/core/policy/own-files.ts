// The files that decide what the guards do. An agent that changes one is held.

import type { Inspection } from '../guard/inspection.ts'
import { projectOf } from '../guard/project.ts'
import { child } from '../paths.ts'
import { stateRoot } from '../state/state.ts'
import { realPathOf } from '../undo/real-path.ts'
import { PROJECT_FILES } from './files.ts'
import { policyFolders } from './layers.ts'
import { AGENTS, installRootOf, LAYOUTS, userFolderOf } from './locations.ts'

const SETTINGS = ['settings.json', 'settings.local.json']
/** The keys of an agent's settings that can turn a guard off. */
const HOOK_KEYS = [
  'hooks',
  'hooksConfig',
  'disableAllHooks',
  'enabledPlugins',
  'extraKnownMarketplaces',
  'pluginConfigs',
]

/** By its spelling alone, to spare most calls a look. */
export function mayBeOwnFile(path: string): boolean {
  return (
    /agent-guard\.toml$|secret-shield\.\w+$|\/(?:trust|allowances)\/[\da-f]{8}/.test(path) ||
    /\/\.(?:claude|codex|gemini|cursor|copilot)\/?$|\/\.(?:copilot|github)\/hooks\/?$/.test(path) ||
    /\/(?:settings(?:\.local)?|hooks)\.json$|\/config\.toml$/.test(path) ||
    /\/jackline(?:\/?$|\.json$|\/(?:builds|jackline\.cjs|fail-closed|\.claude-plugin|installs\.json))/.test(path)
  )
}

/** Each with its links followed. Some are folders. */
export async function ownFiles(inspection: Inspection): Promise<string[]> {
  const { host, disk, places } = inspection
  const { home } = places
  const folders = [...policyFolders(await projectOf(inspection), inspection), ...(home ? [home] : [])]
  const names = [...PROJECT_FILES, '.claude/secret-shield.patterns']
  const state = await stateRoot(host, disk.platform).catch(() => undefined)
  const agentFiles = AGENTS.map(async (agent) => {
    const { projectFolder, hookFile, switches } = LAYOUTS[agent]
    const user = home ? [await userFolderOf(agent, home, host, disk.platform)] : []
    return [...folders.map((folder) => child(folder, projectFolder)), ...user].flatMap((folder) =>
      [hookFile.user, hookFile.project, ...switches].map((name) => child(folder, name)),
    )
  })
  const paths = new Set([
    ...folders.flatMap((folder) => names.map((name) => child(folder, name))),
    ...(state ? [child(state, 'trust'), child(state, 'allowances')] : []),
    ...(home ? [await installRootOf(home, host, disk.platform)] : []),
    ...(await Promise.all(agentFiles)).flat(),
  ])
  return Promise.all([...paths].map((path) => realPathOf(path, disk)))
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
