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
const INSTALLED = /^(?:node_modules|\.venv)$/

/**
 * Visits a tree, entering a folder when `visit` answers true. `follows` says which links are followed.
 * The tree may be out of sight, or too large to search in time.
 */
export async function walk(
  start: string,
  files: Files,
  world: World,
  follows: 'none' | 'start' | 'all',
  visit: (found: Visit) => Promise<boolean> | boolean,
): Promise<'whole' | 'unseen' | 'too large'> {
  const seen = world.isResolving ? await files.stat(start, follows !== 'none') : undefined
  if (!world.isResolving || seen?.kind === 'unknown') return 'unseen'
  const names = namesOf(await files.resolve(start, false))
  if (names.length === 0) return 'too large'
  if (names.some((name) => INSTALLED.test(name))) return 'unseen'
  let level: Visit[] = seen ? [{ path: start, name: baseName(start) || start, seen, depth: 0 }] : []
  const entered = new Set<string>()
  while (level.length > 0) {
    const folders: Visit[] = []
    for (const found of level) {
      const answer = visit(found)
      // Most answers are at hand, and waiting on each would cost more than the search.
      const enters = typeof answer === 'boolean' ? answer : await answer
      if (!enters || found.seen.kind !== 'folder' || INSTALLED.test(found.name)) continue
      const identity = follows === 'all' ? await files.resolve(found.path, true) : found.path
      if (!entered.has(identity)) folders.push(found)
      entered.add(identity)
    }
    if (entered.size > MOST_FOLDERS) return 'too large'
    const listings: (SeenEntry[] | undefined)[] = []
    for (let at = 0; at < folders.length; at += LISTED_AT_ONCE) {
      if (world.isShortOfTime()) return 'too large'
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
  return 'whole'
}
