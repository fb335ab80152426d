// Compares a repository with its saved state.

import { type Stash, stashesOf } from '../guard/git/commits.ts'
import { idsIn } from '../guard/git/hash.ts'
import { select } from '../guard/git/pathspec.ts'
import type { Repository } from '../guard/git/repository.ts'
import { Survey } from '../guard/losses/survey.ts'
import { child } from '../paths.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'
import type { SavedEntry, SavedRepository, Snapshot } from './format.ts'
import { alsoReading, runGit } from './git-run.ts'
import { headOf, indexLines, refsOf } from './git-state.ts'
import { not, type PresentRefs, type RefChanges, refChanges } from './ref-changes.ts'
import type { Staging } from './staging.ts'

export interface GitChanges extends Pick<RefChanges, 'refs' | 'head' | 'strays'> {
  readonly repository: Repository
  readonly saved: SavedRepository
  /** HEAD ends up on another commit than it was on, to which a stopped merge does not belong. */
  readonly hasMovedOn: boolean
  readonly stashes: readonly Stash[]
  readonly lostStashes: SavedRepository['stashes']
  /** The lines that the index is to have, for the paths where it has others. */
  readonly index: IndexLines
  /** Files that the snapshot does not hold, and that differ between the commit that HEAD leaves and the one it reaches. */
  readonly checkouts: readonly string[]
  readonly removals: readonly string[]
}

type IndexLines = ReadonlyMap<string, readonly string[]>
type Ask = PresentRefs['ask']

export async function gitChanges(
  repository: Repository,
  saved: SavedRepository,
  { snapshot, entries, staging }: { snapshot: Snapshot; entries: readonly SavedEntry[]; staging: Staging },
  workplace: Workplace,
): Promise<GitChanges> {
  await staging.unpack([saved.pack])
  const env = saved.pack ? alsoReading(staging.folderOf(saved.pack)) : {}
  const ask: Ask = (args, lines = []) => runGit(repository, args, workplace, { env, stdin: asLines(lines) })
  const [all, head, stashes] = await Promise.all([
    refsOf(repository),
    headOf(repository),
    saved.stashes.length > 0 ? stashesOf(repository) : [],
  ])
  const lostStashes = saved.stashes.filter(({ id, isLost }) => isLost && !stashes.some((stash) => stash.id === id))
  const tips = [...saved.refs, ...lostStashes, ...saved.remoteTips].map(({ id }) => id).concat(saved.strays)
  await ask(['rev-list', '--quiet', '--objects', '--stdin'], [...tips, ...not(all.values())]).catch(() => {
    throw new Error(
      `the commits that snapshot ${snapshot.id} builds on are no longer in ${repository.root}. Undo later snapshots first, or name the paths to restore`,
    )
  })

  const held = new Set(entries.map(({ path }) => path))
  const changesWhen = async (keepsHead: boolean): Promise<GitChanges> => {
    const { left, reached, ...changes } = await refChanges(snapshot, saved, { repository, all, head, ask }, keepsHead)
    const moved =
      left && reached && left !== reached
        ? await linesAfterMove(left, reached, repository, ask)
        : new Map<string, string[]>()
    const unheld = [...moved].filter(([path, [line]]) => !held.has(path) && !line?.startsWith('160000'))
    const savedLines = await linesToRestore(entries, saved, reached, repository)
    return {
      ...changes,
      repository,
      saved,
      hasMovedOn: (saved.headCommit ?? reached) !== reached,
      stashes,
      lostStashes,
      index: await differingFromIndex(new Map([...moved, ...savedLines]), repository),
      checkouts: unheld.flatMap(([path, lines]) => (lines.length > 0 ? path : [])),
      removals: unheld.flatMap(([path, lines]) => (lines.length > 0 ? [] : path)),
    }
  }

  const changes = await changesWhen(false)
  const following = new Set([...changes.checkouts, ...changes.removals])
  if (following.size === 0 || snapshot.kind === 'undo') return changes
  const { root } = repository
  const unsaved = await new Survey(workplace.inspection, []).inWorktree(repository, select([], root, root), 'untracked')
  return unsaved.some(({ path }) => following.has(path)) ? changesWhen(true) : changes
}

/** For chosen paths, whose restore leaves refs and stashes alone. */
export async function indexChangesOnly(
  repository: Repository,
  saved: SavedRepository,
  entries: readonly SavedEntry[],
): Promise<GitChanges> {
  const lines = await linesToRestore(entries, saved, await repository.commitAt('HEAD'), repository)
  return {
    repository,
    saved,
    index: await differingFromIndex(lines, repository),
    hasMovedOn: false,
    head: undefined,
    refs: [],
    stashes: [],
    lostStashes: [],
    checkouts: [],
    removals: [],
    strays: [],
  }
}

async function linesAfterMove(
  from: string,
  to: string,
  { root }: Repository,
  ask: Ask,
): Promise<Map<string, string[]>> {
  const records = recordsOf(await ask(['diff-tree', '-r', '-z', '--no-renames', '--no-abbrev', from, to]), '\0')
  const lines = new Map<string, string[]>()
  for (let at = 0; at < records.length; at += 2) {
    const [, mode, , id] = (records[at] ?? '').split(' ')
    lines.set(child(root, records[at + 1] ?? ''), mode === '000000' ? [] : [`${mode} ${id} 0`])
  }
  return lines
}

/** On another commit, only what was staged is staged again: the rest would take back what was committed since. */
async function linesToRestore(
  entries: readonly SavedEntry[],
  { headCommit }: SavedRepository,
  reached: string | undefined,
  repository: Repository,
): Promise<IndexLines> {
  const lines = new Map(entries.flatMap(({ path, index }) => (index ? [[path, index] as const] : [])))
  if (headCommit === undefined || headCommit === reached) return lines
  const committed = await idsIn(headCommit, [...lines.keys()], repository)
  const wasStaged = (path: string, [line = '']: readonly string[]): boolean =>
    line.endsWith(' 0') && line.split(' ')[1] !== committed.get(path)
  return new Map([...lines].filter(([path, itsLines]) => wasStaged(path, itsLines)))
}

async function differingFromIndex(wanted: IndexLines, repository: Repository): Promise<IndexLines> {
  const present = await indexLines(repository, [...wanted.keys()])
  return new Map([...wanted].filter(([path, lines]) => String(lines) !== String(present.get(path))))
}
