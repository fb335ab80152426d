// What Claude Code itself makes of the user's settings. Listing plugins starts no hook and no server.

import fs from 'node:fs'
import path from 'node:path'
import { fieldsOf } from '../core/tools.ts'
import { askClaude, pluginsFolder } from '../install/claude.ts'
import type { Machine } from '../install/machine.ts'
import { withTempFolder } from '../install/programs.ts'
import type { SettingsFile } from '../install/settings-file.ts'

export interface Listed {
  readonly id: string
  readonly enabled: boolean
  readonly installPath: string
  readonly readFromFolder?: string
  readonly errors?: readonly string[]
}

async function list(settings: object, folder: string, cwd: string, env: NodeJS.ProcessEnv): Promise<Listed[]> {
  fs.writeFileSync(path.join(folder, 'settings.json'), JSON.stringify(settings))
  return JSON.parse(await askClaude(['plugin', 'list', '--json'], cwd, { ...env, CLAUDE_CONFIG_DIR: folder }))
}

/** The user's installed plugins, with these enabled. */
export function listPlugins(ids: readonly string[], machine: Machine): Promise<Listed[]> {
  const settings = { enabledPlugins: Object.fromEntries(ids.map((id) => [id, true])) }
  const env = { CLAUDE_CODE_PLUGIN_CACHE_DIR: pluginsFolder(machine) }
  return withTempFolder((folder) => list(settings, folder, process.cwd(), env))
}

/**
 * One field of the wrong type makes Claude Code ignore a whole file. So a copy of the file is made to disable an
 * empty plugin, and is ignored if that stays enabled.
 */
export function isRejected({ values }: SettingsFile): Promise<boolean> {
  return withTempFolder(async (folder) => {
    const id = 'probe@skills-dir'
    const manifest = path.join(folder, 'skills/probe/.claude-plugin/plugin.json')
    fs.mkdirSync(path.dirname(manifest), { recursive: true })
    fs.writeFileSync(manifest, '{"name":"probe"}')
    const copy = { ...values, enabledPlugins: { ...fieldsOf(values.enabledPlugins), [id]: false } }
    return (await list(copy, folder, folder, {})).some((plugin) => plugin.id === id && plugin.enabled)
  })
}
