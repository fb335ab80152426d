import { below, parentOf } from '../../paths.ts'
import { asLines, recordsOf } from '../../shell/stream.ts'
import type { Disk } from '../disk.ts'
import type { Repository } from './repository.ts'

/** The id that git would give each file's present content, for those that are on the disk. */
export async function contentIds(
  paths: readonly string[],
  repository: Repository,
  disk: Disk,
): Promise<Map<string, string>> {
  const present: string[] = []
  for (const path of paths) {
    // A sparse checkout leaves out whole folders, so their absence is asked about first.
    if ((await disk.stat(parentOf(path))) && (await disk.stat(path))?.kind === 'file') present.push(path)
  }
  if (present.length === 0) return new Map()
  const quoted = present.map((path) => quotedForGit(below(path, repository.root)))
  const ids = recordsOf(await repository.ask(['hash-object', '--stdin-paths'], asLines(quoted)))
  return new Map(present.map((path, at) => [path, ids[at] ?? '']))
}

/** The id of what a revision has at each path, for the paths it has. A name with a newline cannot be asked about. */
export async function idsIn(
  revision: string,
  paths: readonly string[],
  repository: Repository,
): Promise<Map<string, string>> {
  const askable = paths.filter((path) => !path.includes('\n'))
  if (askable.length === 0) return new Map()
  const names = asLines(askable.map((path) => `${revision}:${below(path, repository.root)}`))
  const answers = recordsOf(await repository.ask(['cat-file', '--batch-check=%(objectname)'], names))
  return new Map(
    askable.flatMap((path, at): [string, string][] =>
      /^\w+$/.test(answers[at] ?? '') ? [[path, answers[at] as string]] : [],
    ),
  )
}

/** As git reads a path from a line, or from a list in a variable. */
export function quotedForGit(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
}
