import { child } from '../../paths.ts'
import type { Disk } from '../disk.ts'
import { contentIds, idsIn } from './hash.ts'
import type { Repository } from './repository.ts'

const MARKERS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply']

/** All that git needs to carry on from such a stop. */
export const MERGE_STATE = [...MARKERS, 'MERGE_MSG', 'MERGE_MODE', 'AUTO_MERGE', 'REBASE_HEAD', 'sequencer']

/** Whether a merge, rebase, cherry-pick or revert has stopped part of the way. */
export async function isMerging({ gitDir }: Repository, disk: Disk): Promise<boolean> {
  return (await Promise.all(MARKERS.map((name) => disk.stat(child(gitDir, name))))).some(Boolean)
}

export async function branchBeingRebased({ gitDir }: Repository, disk: Disk): Promise<string | undefined> {
  const names = await Promise.all(
    ['merge', 'apply'].map((kind) => disk.read(child(gitDir, `rebase-${kind}/head-name`))),
  )
  return names.find(Boolean)?.trim()
}

/** Of these changed files, those that are just as a merge left them, or just as one of its sides has them. */
export async function untouchedSinceMerge(
  paths: readonly string[],
  repository: Repository,
  disk: Disk,
): Promise<Set<string>> {
  // AUTO_MERGE is the tree that git merged to, conflict markers included. `:2` and `:3` are the sides of a conflict.
  const [present, ...versions] = await Promise.all([
    contentIds(paths, repository, disk),
    ...['AUTO_MERGE', 'MERGE_HEAD', ':2', ':3'].map((revision) => idsIn(revision, paths, repository)),
  ])
  return new Set(
    paths.filter((path) => present.has(path) && versions.some((ids) => ids.get(path) === present.get(path))),
  )
}
