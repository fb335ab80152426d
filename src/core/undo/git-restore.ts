// Writes a repository's saved state back.

import { below, child } from '../paths.ts'
import { asLines } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'
import type { GitChanges } from './git-changes.ts'
import { runGit } from './git-run.ts'
import { ANNOUNCED, isBranch } from './git-state.ts'
import type { Staging } from './staging.ts'
import { pack, unpack } from './tar.ts'

const REASON = ['-m', 'jackline undo']

/** Adds the saved pack to the repository's own. It counts as new, or `git gc` would take it at once. */
export async function restoreObjects(
  { repository, saved }: GitChanges,
  staging: Staging,
  workplace: Workplace,
): Promise<void> {
  if (!saved.pack) return
  await staging.unpack([saved.pack])
  const folder = child(staging.folderOf(saved.pack), 'pack')
  // Git takes a pack to be there once its index is, so that comes second.
  const names = ((await workplace.host.list(folder)) ?? [])
    .map(({ name }) => name)
    .sort()
    .reverse()
  const relay = child(staging.folder, `relay-${saved.pack}`)
  await pack(relay, folder, names, workplace)
  await unpack(relay, child(repository.commonDir, 'objects/pack'), workplace, { isNew: true })
}

export async function restoreGitState(changes: GitChanges, workplace: Workplace): Promise<void> {
  const { repository, refs, head, index, checkouts } = changes
  const git = (args: readonly string[], records: readonly string[] = []): Promise<string> =>
    runGit(repository, args, workplace, { stdin: asLines(records, '\0') })
  const nameOf = (path: string): string => below(path, repository.root)

  if (index.size > 0) {
    const lines = [...index].flatMap(([path, itsLines]) => itsLines.map((line) => ({ line, name: nameOf(path) })))
    const announced = lines.filter(({ line }) => line === ANNOUNCED).map(({ name }) => name)
    await git(['update-index', '--force-remove', '-z', '--stdin'], [...index.keys()].map(nameOf))
    await git(
      ['update-index', '-z', '--index-info'],
      lines.flatMap(({ line, name }) => (line === ANNOUNCED ? [] : `${line}\t${name}`)),
    )
    if (announced.length > 0) await git(['add', '-N', '-f', '--pathspec-from-file=-', '--pathspec-file-nul'], announced)
  }
  if (checkouts.length > 0) await git(['checkout-index', '-f', '-u', '-z', '--stdin'], checkouts.map(nameOf))
  if (index.size > 0) await git(['update-index', '-q', '--unmerged', '--refresh'])

  // Last, since a second try finds the files to check out by where these still point.
  for (const { name, id, from, config } of refs) {
    await git(['update-ref', ...REASON, name, id, from ?? ''])
    for (const [key, value] of from ? [] : config) await git(['config', '--local', key, value])
  }
  if (head)
    await git([...(isBranch(head.to) ? ['symbolic-ref'] : ['update-ref', '--no-deref']), ...REASON, 'HEAD', head.to])
  await restoreStashes(changes, git)
}

/** Each lost stash returns to its old place in the list, since stashes are named by their places. */
async function restoreStashes(
  { saved, stashes, lostStashes }: GitChanges,
  git: (args: readonly string[]) => Promise<string>,
): Promise<void> {
  if (lostStashes.length === 0) return
  const newer = stashes.filter(({ id }) => !saved.stashes.some((stash) => stash.id === id))
  const wanted = [
    ...newer,
    ...saved.stashes.filter((stash) => lostStashes.includes(stash) || stashes.some(({ id }) => id === stash.id)),
  ]
  let settled = 0
  while (settled < stashes.length && stashes.at(-1 - settled)?.id === wanted.at(-1 - settled)?.id) settled++
  // All are stored before any is dropped, so that an interruption leaves one twice rather than not at all.
  const stored = wanted.slice(0, wanted.length - settled)
  for (const { id, subject } of stored.toReversed()) await git(['stash', 'store', '-m', subject, id])
  for (let left = stashes.length - settled; left > 0; left--) await git(['stash', 'drop', `stash@{${stored.length}}`])
}
