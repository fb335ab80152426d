// An install or an uninstall is worked out in full, and shown, before anything is changed.

import fs from 'node:fs'
import path from 'node:path'
import { changePlugins, MARKETPLACE, pluginsFolder } from './claude.ts'
import type { Machine } from './machine.ts'
import { isOnPath } from './programs.ts'
import { SettingsFile, type TextFile } from './settings-file.ts'

export interface Step {
  /** Undefined for bookkeeping. */
  readonly what?: string
  run(): void | Promise<void>
}

export interface Plan {
  readonly heading: string
  readonly steps: readonly Step[]
  /** Said once the steps are done. */
  readonly closing: readonly string[]
}

export function saving(file: TextFile, changes: readonly string[], machine: Machine): Step[] {
  file.checkWritable()
  const what = `In ${machine.show(file.path)}: ${changes.join('; ')}`
  return file.isChanged ? [{ what, run: () => file.save() }] : []
}

/** For when no settings use the installed mods any more. A marketplace that the user added is left alone. */
export function removingMarketplace(machine: Machine): Step[] {
  const known = new SettingsFile(`${pluginsFolder(machine)}/known_marketplaces.json`)
  const source = known.get([MARKETPLACE, 'source', 'path'])
  if (typeof source !== 'string' || path.resolve(source) !== path.resolve(machine.root) || !isOnPath('claude'))
    return []
  const run = async (): Promise<void> => {
    await changePlugins([['marketplace', 'remove', MARKETPLACE]], machine)
    fs.rmSync(`${pluginsFolder(machine)}/cache/${MARKETPLACE}`, { recursive: true, force: true })
  }
  return [{ what: `Remove the marketplace ${MARKETPLACE} and its mods through claude plugin`, run }]
}
