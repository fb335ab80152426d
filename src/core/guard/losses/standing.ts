// How git sees the files of a working tree when one step runs.

import { isWithin } from '../../paths.ts'
import type { Takes } from '../effects.ts'
import { ignoreRules } from '../git/ignore.ts'
import { select } from '../git/pathspec.ts'
import type { Repository } from '../git/repository.ts'
import { isTracked } from '../git/status.ts'
import { isSureBefore, type Step } from '../timeline.ts'
import type { Copy, FileLedger } from './file-ledger.ts'
import type { UnsavedFile } from './loss.ts'

export interface Worktree {
  readonly repository: Repository
  readonly files: FileLedger
  readonly step: Step
  readonly cwd: string
}

/** Where an earlier step may not have run, both views are allowed for. */
export interface Standing {
  readonly copy: Copy
  /** Set while the file is at its own path. */
  readonly original: UnsavedFile | undefined
  readonly isIgnored: boolean
  readonly mayBeTracked: boolean
  readonly mayBeUntracked: boolean
  readonly mayHaveUnstaged: boolean
}

/** The selected files with unsaved content. `takes` says how far git has to be asked. */
export async function standings(worktree: Worktree, pathspecs: readonly string[], takes: Takes): Promise<Standing[]> {
  const { repository, files, step, cwd } = worktree
  const selection = select(pathspecs, cwd, repository.root)
  files.know(await files.survey.inWorktree(repository, selection, takes))
  // What lies in a nested repository or a submodule is out of this one's reach.
  const isOwn = ({ item, path }: Copy): boolean =>
    item.kind === 'file' && !isWithin(path, repository.gitDir) && (path !== item.path || item.repository === repository)
  const copies = files.known(repository.root, step).filter((copy) => isOwn(copy) && selection.has(copy.path))
  const arrivals = copies.filter(({ item, path }) => path !== item.path).map(({ path }) => path)
  const status = arrivals.length > 0 ? await files.survey.statusOf(repository, arrivals) : undefined
  const ignored = await ignoreRules(arrivals, repository)

  return copies.map((copy) => {
    const original = copy.path === copy.item.path && copy.item.kind === 'file' ? copy.item : undefined
    const wasTracked = original ? isTracked(original) : (status?.tracks(copy.path) ?? false)
    const isCommitted = wasTracked && !original?.isAdded
    // An earlier reset may have unstaged the file whose place this one took.
    const replacesAdded = !original && status?.changes.at(copy.path).some(({ isAdded }) => isAdded) === true
    let [mayBeTracked, mayBeUntracked] = [wasTracked, !wasTracked || replacesAdded]
    let mayHaveUnstaged = original?.state !== 'staged' || copy.madeBy !== undefined
    for (const change of copy.indexChanges) {
      const isSure = isSureBefore(change, step)
      const { kind } = change.effect
      if (kind === 'stage' || kind === 'announce') mayBeTracked = true
      else mayBeTracked = isCommitted || (mayBeTracked && !isSure)
      if (kind === 'stage') [mayBeUntracked, mayHaveUnstaged] = [mayBeUntracked && !isSure, mayHaveUnstaged && !isSure]
      else if (kind === 'announce') mayBeUntracked &&= !isSure
      else [mayBeUntracked, mayHaveUnstaged] = [kind === 'untrack' || !isCommitted, true]
    }
    const isIgnored = original ? original.state === 'ignored' : ignored.has(copy.path)
    return { copy, original, isIgnored, mayBeTracked, mayBeUntracked, mayHaveUnstaged }
  })
}

/** Whether `git add` or `git stash` surely takes it. */
export function isTaken({ original, isIgnored, mayBeUntracked }: Standing, takes: Takes): boolean {
  if (original?.hiddenBy) return false
  return !mayBeUntracked || takes === 'ignored' || (takes === 'untracked' && !isIgnored)
}

export function copiesOf(some: readonly Standing[]): Copy[] {
  return some.map(({ copy }) => copy)
}
