// Compares a repository with its saved state.

import { type Stash, stashesOf } from '../guard/git/commits.ts'
import type { Repository } from '../guard/git/repository.ts'
import { child } from '../paths.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'
import type { SavedEntry, SavedRef, SavedRepository, Snapshot } from './format.ts'
import { alsoReading, runGit } from './git-run.ts'
import { headOf, indexLines, refsOf } from './git-state.ts'
import type { Staging } from './staging.ts'

export interface RefChange extends SavedRef {
  /** Where it points now. */
  readonly from: string | undefined
  /** The ref that stays as it is, for which this one is made instead. */
  readonly standsFor?: string
}

export interface GitChanges {
  readonly repository: Repository
  readonly saved: SavedRepository
  readonly refs: readonly RefChange[]
  readonly head: { readonly from: string; readonly to: string } | undefined
  readonly stashes: readonly Stash[]
  readonly lostStashes: SavedRepository['stashes']
  /** The lines that the index is to have, for the paths where it has others. */
  readonly index: ReadonlyMap<string, readonly string[]>
  /** Files that the snapshot does not hold, and that differ between the commit that HEAD leaves and the one it reaches. */
  readonly checkouts: readonly string[]
  readonly removals: readonly string[]
  /** Saved commits that no ref will have. */
  readonly strays: readonly string[]
}

type Ask = (args: readonly string[], lines?: readonly string[]) => Promise<string>

export async function gitChanges(
  repository: Repository,
  saved: SavedRepository,
  { snapshot, entries, staging }: { snapshot: Snapshot; entries: readonly SavedEntry[]; staging: Staging },
  workplace: Workplace,
): Promise<GitChanges> {
  await staging.unpack([saved.pack])
  const env = saved.pack ? alsoReading(staging.folderOf(saved.pack)) : {}
  const ask: Ask = (args, lines = []) => runGit(repository, args, workplace, { env, stdin: asLines(lines) })
  const [all, head, stashes, worktrees] = await Promise.all([
    refsOf(repository),
    headOf(repository),
    saved.stashes.length > 0 ? stashesOf(repository) : [],
    repository.ask(['worktree', 'list', '--porcelain']),
  ])
  const lostStashes = saved.stashes.filter(({ id, isLost }) => isLost && !stashes.some((stash) => stash.id === id))
  const tips = [...saved.refs, ...lostStashes, ...saved.remoteTips].map(({ id }) => id).concat(saved.strays)
  await ask(['rev-list', '--quiet', '--objects', '--stdin'], [...tips, ...not(all.values())]).catch(() => {
    throw new Error(
      `the commits that snapshot ${snapshot.id} builds on are no longer in ${repository.root}. Undo later snapshots first, or name the paths to restore`,
    )
  })

  const isElsewhere = (name: string): boolean => name !== head && worktrees.includes(`\nbranch ${name}\n`)
  const hasMore = async (id: string, others: Iterable<string>): Promise<boolean> =>
    (await ask(['rev-list', '--max-count=1', '--stdin'], [id, ...not(others)])) !== ''
  // An undo is taken back exactly. Any other restore never strands commits that were made since.
  const strands = async (id: string, others: Iterable<string>): Promise<boolean> =>
    snapshot.kind !== 'undo' && hasMore(id, others)

  const refs: RefChange[] = []
  const after = new Map(all)
  for (const ref of saved.refs) {
    const from = all.get(ref.name)
    if (from === ref.id) continue
    const others = [...after].flatMap(([name, id]) => (name === ref.name ? ref.id : id))
    const mustStay = from !== undefined && (isElsewhere(ref.name) || (await strands(from, others)))
    if (mustStay && !(await hasMore(ref.id, after.values()))) continue
    const name = mustStay ? `${ref.name}-restored-${snapshot.id}` : ref.name
    if (mustStay && all.has(name)) continue
    refs.push(mustStay ? { name, id: ref.id, config: [], from: undefined, standsFor: ref.name } : { ...ref, from })
    after.set(name, ref.id)
  }

  const wanted = saved.head ?? head
  const canMove =
    (!isBranch(wanted) || (after.has(wanted) && !isElsewhere(wanted))) &&
    (isBranch(head) || !(await strands(head, [...after.values(), after.get(wanted) ?? wanted])))
  const finalHead = canMove ? wanted : head
  const [left, reached] = [
    isBranch(head) ? all.get(head) : head,
    isBranch(finalHead) ? after.get(finalHead) : finalHead,
  ]
  const moved =
    left && reached && left !== reached
      ? await linesAfterMove(left, reached, repository, ask)
      : new Map<string, string[]>()

  const held = new Set(entries.map(({ path }) => path))
  const unheld = [...moved].filter(([path, [line]]) => !held.has(path) && !line?.startsWith('160000'))
  const strays: string[] = []
  for (const id of saved.strays.concat(isBranch(wanted) ? [] : wanted)) {
    if (await hasMore(id, [...after.values(), ...(reached ? [reached] : [])])) strays.push(id)
  }
  return {
    repository,
    saved,
    refs,
    head: finalHead === head ? undefined : { from: head, to: finalHead },
    stashes,
    lostStashes,
    index: await indexChanges(repository, entries, moved),
    checkouts: unheld.flatMap(([path, lines]) => (lines.length > 0 ? path : [])),
    removals: unheld.flatMap(([path, lines]) => (lines.length > 0 ? [] : path)),
    strays,
  }
}

/** For chosen paths, whose restore leaves refs and stashes alone. */
export async function indexChangesOnly(
  repository: Repository,
  saved: SavedRepository,
  entries: readonly SavedEntry[],
): Promise<GitChanges> {
  const index = await indexChanges(repository, entries, new Map())
  return {
    repository,
    saved,
    index,
    head: undefined,
    refs: [],
    stashes: [],
    lostStashes: [],
    checkouts: [],
    removals: [],
    strays: [],
  }
}

export function isBranch(head: string): boolean {
  return head.startsWith('refs/')
}

function not(ids: Iterable<string>): string[] {
  return [...new Set(ids)].map((id) => `^${id}`)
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

async function indexChanges(
  repository: Repository,
  entries: readonly SavedEntry[],
  moved: ReadonlyMap<string, readonly string[]>,
): Promise<Map<string, readonly string[]>> {
  const wanted = new Map(moved)
  for (const { path, index } of entries) if (index) wanted.set(path, index)
  const present = await indexLines(repository, [...wanted.keys()])
  return new Map([...wanted].filter(([path, lines]) => String(lines) !== String(present.get(path))))
}
