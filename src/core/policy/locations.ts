// Where Jackline is installed, and where each agent reads the settings that start it.

import type { Host, Platform } from '../host.ts'
import { child, fromNative, normalize, rootOf } from '../paths.ts'

export const AGENTS = ['claude', 'codex', 'gemini', 'cursor', 'copilot'] as const

export type Agent = (typeof AGENTS)[number]

interface Layout {
  /** In the home folder. */
  readonly folder: string
  /** In a project. */
  readonly projectFolder: string
  /** Where the hooks go, in the user's folder and in a project's. */
  readonly hookFile: { readonly user: string; readonly project: string }
  /** The other files in either folder that can turn hooks off. */
  readonly switches: readonly string[]
}

export const LAYOUTS: Readonly<Record<Agent, Layout>> = {
  claude: {
    folder: '.claude',
    projectFolder: '.claude',
    // The entries hold this machine's paths, so they stay out of the file that a team shares.
    hookFile: { user: 'settings.json', project: 'settings.local.json' },
    switches: [],
  },
  codex: { folder: '.codex', projectFolder: '.codex', hookFile: both('hooks.json'), switches: ['config.toml'] },
  gemini: { folder: '.gemini', projectFolder: '.gemini', hookFile: both('settings.json'), switches: [] },
  cursor: { folder: '.cursor', projectFolder: '.cursor', hookFile: both('hooks.json'), switches: [] },
  copilot: {
    folder: '.copilot',
    projectFolder: '.github',
    hookFile: both('hooks/jackline.json'),
    switches: ['settings.json', 'copilot/settings.json', 'copilot/settings.local.json'],
  },
}

function both(file: string): Layout['hookFile'] {
  return { user: file, project: file }
}

/** The agent's folder for this user. */
export async function userFolderOf(agent: Agent, home: string, host: Host, platform: Platform): Promise<string> {
  const variable = { claude: 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME', copilot: 'COPILOT_HOME' }[agent as string]
  const named = variable && (await folderIn(variable, host, platform))
  const otherHome = agent === 'gemini' ? await folderIn('GEMINI_CLI_HOME', host, platform) : undefined
  return named ?? child(otherHome ?? home, LAYOUTS[agent].folder)
}

/** Apart from the state folder, which is guarded as a secret and outlives an uninstall. */
export async function installRootOf(home: string, host: Host, platform: Platform): Promise<string> {
  const usual = child(home, platform === 'windows' ? 'AppData/Local/Programs' : '.local/share')
  return child((await folderIn('XDG_DATA_HOME', host, platform)) ?? usual, 'jackline')
}

async function folderIn(variable: string, host: Host, platform: Platform): Promise<string | undefined> {
  const folder = fromNative((await host.variable(variable)) ?? '', platform)
  return rootOf(folder) === '' ? undefined : normalize(folder)
}
