// Reads the parts of a repository's state that a snapshot records and a restore compares.

import type { Repository } from '../guard/git/repository.ts'
import { child } from '../paths.ts'
import { recordsOf } from '../shell/stream.ts'

export const ANNOUNCED = 'announced'

/** Each ref's object, by its full name. */
export async function refsOf(repository: Repository): Promise<Map<string, string>> {
  const listing = await repository.ask(['for-each-ref', '--format=%(refname) %(objectname) %(symref)'])
  return new Map(
    recordsOf(listing).flatMap((line): [string, string][] => {
      const [name = '', id = '', target] = line.split(' ')
      return target || name === 'refs/stash' ? [] : [[name, id]]
    }),
  )
}

/** The current branch's full name, or the commit of a detached HEAD. */
export async function headOf(repository: Repository): Promise<string> {
  return (await repository.lookUp(['symbolic-ref', '--quiet', 'HEAD'])) ?? (await repository.commitAt('HEAD')) ?? ''
}

export function isBranch(head: string): boolean {
  return head.startsWith('refs/')
}

/** What the index has for each path: nothing, one line, or the sides of a conflict. */
export async function indexLines(repository: Repository, paths: readonly string[]): Promise<Map<string, string[]>> {
  const lines = new Map(paths.map((path): [string, string[]] => [path, []]))
  if (paths.length === 0) return lines
  const [listing, announced] = await Promise.all([
    repository.ask(['ls-files', '-z', '--stage']),
    repository.ask(['diff-files', '-z', '--name-only', '--ita-invisible-in-index', '--diff-filter=A']),
  ])
  for (const record of recordsOf(listing, '\0')) {
    const tab = record.indexOf('\t')
    lines.get(child(repository.root, record.slice(tab + 1)))?.push(record.slice(0, tab))
  }
  for (const name of recordsOf(announced, '\0')) lines.get(child(repository.root, name))?.splice(0, 1, ANNOUNCED)
  return lines
}
