import { baseName, child, namesOf } from '../../paths.ts'
import type { Files, Seen, SeenEntry, World } from '../world.ts'

export interface Visit {
  /** Spelled from the start as it was given, as `find` prints it. */
  readonly path: string
  readonly name: string
  readonly seen: Seen
  readonly depth: number
}

const MOST_FOLDERS = 10_000
const LISTED_AT_ONCE = 64

// Listing installed packages would take most of the time, and all that is in them can be installed again.
export const INSTALLED = /^(?:node_modules|\.venv)$/

/**
 * Visits a tree, entering a folder when `visit` answers true. `follows` says which links are followed.
 * False when the tree cannot be seen whole.
 */
export async function walk(
  start: string,
  files: Files,
  world: World,
  follows: 'none' | 'start' | 'all',
  visit: (found: Visit) => Promise<boolean> | boolean,
): Promise<boolean> {
  const seen = world.isResolving ? await files.stat(start, follows !== 'none') : undefined
  if (!world.isResolving || seen?.kind === 'unknown') return false
  // A whole disk could never be searched in time.
  if (/^(?:[A-Z]:)?\/$/.test(await files.resolve(start, false))) return false
  if (namesOf(await files.resolve(start, false)).some((name) => INSTALLED.test(name))) return false
  let level: Visit[] = seen ? [{ path: start, name: baseName(start) || start, seen, depth: 0 }] : []
  const entered = new Set<string>()
  while (level.length > 0) {
    const folders: Visit[] = []
    for (const found of level) {
      const isInstalled = found.depth > 0 && INSTALLED.test(found.name)
      if (!(await visit(found)) || found.seen.kind !== 'folder' || isInstalled) continue
      const identity = follows === 'all' ? await files.resolve(found.path, true) : found.path
      if (!entered.has(identity)) folders.push(found)
      entered.add(identity)
    }
    if (entered.size > MOST_FOLDERS) return false
    const listings: (SeenEntry[] | undefined)[] = []
    for (let at = 0; at < folders.length; at += LISTED_AT_ONCE) {
      if (world.isShortOfTime()) return false
      listings.push(...(await Promise.all(folders.slice(at, at + LISTED_AT_ONCE).map(({ path }) => files.list(path)))))
    }
    level = []
    for (const [at, folder] of folders.entries()) {
      for (const entry of listings[at] ?? []) {
        const path = child(folder.path, entry.name)
        const target = follows === 'all' && entry.seen.kind === 'link' ? await files.stat(path, true) : undefined
        level.push({ path, name: entry.name, seen: target ?? entry.seen, depth: folder.depth + 1 })
      }
    }
  }
  return true
}
