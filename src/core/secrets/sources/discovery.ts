// Finds the protected files whose values should be known before anything prints them.

import { mapInParallel } from '../../batches.ts'
import type { Disk } from '../../guard/disk.ts'
import { Git } from '../../guard/git/git.ts'
import { isBuildFolderName } from '../../guard/losses/replaceable.ts'
import type { Host } from '../../host.ts'
import { Deadline } from '../../limits.ts'
import { ancestorsOf, child, isWithin, namesOf, rootOf } from '../../paths.ts'
import { hasWildcard } from '../../shell/pattern.ts'
import { recordsOf } from '../../shell/stream.ts'
import { HOME_FILES } from './file-names.ts'
import type { Protection } from './protection.ts'

export interface Reach {
  readonly depth: number
  readonly folders: number
}

/** Enough for `apps/web/.env`, at a cost that a hook can pay on every call. */
const NEARBY: Reach = { depth: 2, folders: 80 }
const UNDER_A_GLOB: Reach = { depth: 8, folders: 2_000 }
const MOST_DEEP_FILES = 100
const SKIPPED = /^(?:\.git|\.?venv|__pycache__|node_modules)$/

export async function discover(cwd: string, protection: Protection, disk: Disk): Promise<string[]> {
  const { project, home, pathGlobs } = protection
  const isHome = home !== undefined && isWithin(home, project)
  const searches = [
    ...[...new Set([cwd, project].flatMap(ancestorsOf))].map((folder) => protectedIn(folder, protection, disk)),
    protectedUnder(project, isHome ? { depth: 0, folders: 1 } : NEARBY, protection, disk, isBuildFolderName),
    ...pathGlobs.map((glob) => matching(glob, protection, disk)),
    home === undefined ? [] : inHome(home, protection, disk),
  ]
  return [...new Set((await Promise.all(searches)).flat())]
}

export function protectedIn(folder: string, protection: Protection, disk: Disk): Promise<string[]> {
  return protectedUnder(folder, { depth: 0, folders: 1 }, protection, disk)
}

/** Nearest first. A folder that cannot be listed is passed by. */
export async function protectedUnder(
  top: string,
  reach: Reach,
  protection: Protection,
  disk: Disk,
  skips: (name: string) => boolean = () => false,
): Promise<string[]> {
  const found: string[] = []
  let [level, left] = [[top], reach.folders]
  for (let depth = 0; depth <= reach.depth && level.length > 0; depth++) {
    left -= level.length
    const inner = await mapInParallel(level, 16, async (folder) => {
      const entries = (await disk.list(folder).catch(() => undefined)) ?? []
      for (const { name, kind } of entries) {
        if (kind !== 'folder' && protection.classOf(child(folder, name))) found.push(child(folder, name))
      }
      return entries.flatMap(({ name, kind }) =>
        kind === 'folder' && !SKIPPED.test(name) && !skips(name) ? child(folder, name) : [],
      )
    })
    level = inner.flat().slice(0, left)
  }
  return found
}

async function matching(glob: string, protection: Protection, disk: Disk): Promise<string[]> {
  const names = namesOf(glob)
  const fixed = names.findIndex(hasWildcard)
  if (fixed < 0) return [glob]
  const depth = glob.includes('**') ? UNDER_A_GLOB.depth : names.length - fixed - 1
  return protectedUnder(rootOf(glob) + names.slice(0, fixed).join('/'), { ...UNDER_A_GLOB, depth }, protection, disk)
}

async function inHome(home: string, protection: Protection, disk: Disk): Promise<string[]> {
  const present = new Set((await disk.list(home))?.map(({ name }) => name))
  const files = Object.keys(HOME_FILES).filter((file) => present.has(namesOf(file)[0] ?? ''))
  const keys = present.has('.ssh') ? await protectedIn(child(home, '.ssh'), protection, disk) : []
  return [...files.map((file) => child(home, file)), ...keys].filter((path) => protection.classOf(path))
}

/** Env files at any depth of a repository. It takes a process, so a hook does not ask. */
export async function discoverDeep(protection: Protection, host: Host): Promise<string[]> {
  const { project } = protection
  const git = new Git(host, new Deadline(host.now))
  const questions = [
    ['--others', '--directory'],
    ['--cached', '--', '*.env', '*.env.*'],
  ]
  const listings = await Promise.all(
    questions.map((args) => git.ask(project, ['ls-files', '-z', ...args]).catch(() => '')),
  )
  return recordsOf(listings.join(''), '\0')
    .map((name) => child(project, name))
    .filter((path) => !path.endsWith('/') && protection.classOf(path) === 'env')
    .slice(0, MOST_DEEP_FILES)
}
