import os from 'node:os'
import path from 'node:path'
import type { Inspection } from '../core/guard/inspection.ts'
import { projectOf } from '../core/guard/project.ts'
import { child, fromNative } from '../core/paths.ts'
import { AGENTS, type Agent, installRootOf, LAYOUTS, userFolderOf } from '../core/policy/locations.ts'
import { PLATFORM } from '../node/node-host.ts'

export const SCOPES = ['user', 'project'] as const

export type Scope = (typeof SCOPES)[number]

export const TITLES: Readonly<Record<Agent, string>> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  copilot: 'Copilot CLI',
}

/** The places that matter to an install, as seen from the working folder. */
export class Machine {
  private constructor(
    readonly inspection: Inspection,
    /** The installed copy. */
    readonly root: string,
    /** Undefined in the home folder. */
    readonly project: string | undefined,
    private readonly userFolders: ReadonlyMap<Agent, string>,
  ) {}

  static async around(inspection: Inspection): Promise<Machine> {
    const { host, places } = inspection
    const home = fromNative(os.homedir(), PLATFORM)
    const project = await projectOf(inspection)
    const folders = AGENTS.map(async (agent) => [agent, await userFolderOf(agent, home, host, PLATFORM)] as const)
    return new Machine(
      inspection,
      await installRootOf(home, host, PLATFORM),
      project === places.home ? undefined : project,
      new Map(await Promise.all(folders)),
    )
  }

  /** What every setting points to. It stays the same through upgrades. */
  get launcher(): string {
    return child(this.root, 'jackline.cjs')
  }

  get scopes(): Scope[] {
    return this.project === undefined ? ['user'] : [...SCOPES]
  }

  folder(agent: Agent, scope: Scope): string {
    if (scope === 'user') return this.userFolders.get(agent) as string
    if (this.project === undefined) throw new Error('the home folder is no project; go to one, or leave out --scope')
    return child(this.project, LAYOUTS[agent].projectFolder)
  }

  hookFile(agent: Agent, scope: Scope): string {
    return child(this.folder(agent, scope), LAYOUTS[agent].hookFile[scope])
  }

  /** In the order in which later ones win. Claude Code also reads those of the folder that it starts in. */
  settingsFiles(agent: Agent): string[] {
    if (agent !== 'claude') return this.scopes.map((scope) => this.hookFile(agent, scope))
    const folders = this.project === undefined ? [] : [this.project, this.inspection.places.cwd]
    const inProject = folders.flatMap((folder) =>
      Object.values(LAYOUTS.claude.hookFile).map((name) => child(folder, `.claude/${name}`)),
    )
    return [...new Set([this.hookFile(agent, 'user'), ...inProject])]
  }

  show(file: string): string {
    const inner = path.relative(os.homedir(), file)
    return PLATFORM === 'windows' || inner.startsWith('..') ? file : `~/${inner}`
  }
}
