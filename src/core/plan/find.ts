// Which file is the plan.

import { child, namesOf, normalize, rootOf } from '../paths.ts'
import { plainMatcherOf } from '../shell/pattern.ts'
import type { PlanFiles } from './files.ts'

/** The first pattern with a match wins, and of its matches the one that was changed last. */
export async function findPlan(
  patterns: readonly string[],
  folder: string,
  files: PlanFiles,
): Promise<string | undefined> {
  for (const pattern of patterns) {
    const paths = await expand(pattern, folder, files)
    const found = await Promise.all(paths.map(async (path) => ({ path, file: await files.find(path) })))
    const [newest] = found
      .flatMap(({ path, file }) => (file ? { path, modifiedMs: file.modifiedMs } : []))
      // A checkout gives every file the same time, and plans are numbered or dated.
      .sort((one, other) => other.modifiedMs - one.modifiedMs || (one.path < other.path ? 1 : -1))
    if (newest) return normalize(newest.path)
  }
  return undefined
}

async function expand(pattern: string, folder: string, { host }: PlanFiles): Promise<string[]> {
  let paths = [rootOf(pattern) || folder]
  for (const part of namesOf(pattern)) {
    if (!part.includes('*')) {
      paths = paths.map((path) => child(path, part))
      continue
    }
    const matches = plainMatcherOf(part.replace(/[[\]?\\]/g, '\\$&'))
    const listed = paths.map(async (path) => {
      const entries = (await host.list(path).catch(() => undefined)) ?? []
      return entries.filter(({ name }) => matches(name)).map(({ name }) => child(path, name))
    })
    paths = (await Promise.all(listed)).flat()
  }
  return paths
}
