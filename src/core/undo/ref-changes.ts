// Decides which of the saved refs go back, and whether HEAD does.

import type { Repository } from '../guard/git/repository.ts'
import { recordsOf } from '../shell/stream.ts'
import type { SavedRef, SavedRepository, Snapshot } from './format.ts'
import { isBranch } from './git-state.ts'

export interface RefChange extends SavedRef {
  /** Where it points now. */
  readonly from: string | undefined
  /** The ref that stays as it is, for which this one is made instead. */
  readonly standsFor?: string
}

export interface RefChanges {
  readonly refs: readonly RefChange[]
  readonly head: { readonly from: string; readonly to: string } | undefined
  /** The commit that HEAD is at now, and the one that it will be at. */
  readonly left: string | undefined
  readonly reached: string | undefined
  /** Saved commits that no ref will have. */
  readonly strays: readonly string[]
}

export interface PresentRefs {
  readonly repository: Repository
  readonly all: ReadonlyMap<string, string>
  readonly head: string
  /** Asks a git that also sees the saved objects. */
  readonly ask: (args: readonly string[], lines?: readonly string[]) => Promise<string>
}

const REFLOG_ENTRIES = 500
const WORK = /^(?:commit|merge|pull|cherry-pick|revert|am)/

/** With `keepsHead`, the working tree stays on the commit that it is on. */
export async function refChanges(
  snapshot: Snapshot,
  saved: SavedRepository,
  { repository, all, head, ask }: PresentRefs,
  keepsHead: boolean,
): Promise<RefChanges> {
  const worktrees = await repository.ask(['worktree', 'list', '--porcelain'])
  const isInUse = (name: string): boolean => (name === head ? keepsHead : worktrees.includes(`\nbranch ${name}\n`))
  const hasMore = async (id: string, others: Iterable<string>): Promise<boolean> =>
    (await ask(['rev-list', '--max-count=1', '--stdin'], [id, ...not(others)])) !== ''
  // An undo is taken back exactly. Any other restore neither strands nor reverts what was committed since.
  const strands = async (id: string, others: Iterable<string>): Promise<boolean> =>
    snapshot.kind !== 'undo' && hasMore(id, others)
  const wentOn = async (name: string, savedId: string | undefined): Promise<boolean> =>
    snapshot.kind !== 'undo' && hasWorkSince(name, savedId, repository)

  const refs: RefChange[] = []
  const after = new Map(all)
  let areAllBack = true
  for (const ref of saved.refs) {
    const from = all.get(ref.name)
    if (from === ref.id) continue
    const others = [...after].flatMap(([name, id]) => (name === ref.name ? ref.id : id))
    const mustStay =
      from !== undefined && (isInUse(ref.name) || (await strands(from, others)) || (await wentOn(ref.name, ref.id)))
    areAllBack &&= !mustStay
    if (mustStay && !(await hasMore(ref.id, after.values()))) continue
    const name = mustStay ? `${ref.name}-restored-${snapshot.id}` : ref.name
    if (mustStay && all.has(name)) continue
    refs.push(mustStay ? { name, id: ref.id, config: [], from: undefined, standsFor: ref.name } : { ...ref, from })
    after.set(name, ref.id)
  }

  const wanted = saved.head ?? head
  const moves =
    wanted !== head &&
    !keepsHead &&
    (isBranch(wanted) ? after.has(wanted) && !isInUse(wanted) : areAllBack) &&
    (isBranch(head) || !(await strands(head, [...after.values(), after.get(wanted) ?? wanted]))) &&
    !(await wentOn('HEAD', saved.headCommit))
  const final = moves ? wanted : head
  const reached = isBranch(final) ? after.get(final) : final
  const strays: string[] = []
  for (const id of saved.strays.concat(isBranch(wanted) ? [] : wanted)) {
    if (await hasMore(id, [...after.values(), ...(reached ? [reached] : [])])) strays.push(id)
  }
  const left = isBranch(head) ? all.get(head) : head
  return { refs, head: moves ? { from: head, to: final } : undefined, left, reached, strays }
}

export function not(ids: Iterable<string>): string[] {
  return [...new Set(ids)].map((id) => `^${id}`)
}

/** Whether the reflog shows commits or merges after the command's own move. Those before it were the command's too. */
async function hasWorkSince(name: string, savedId: string | undefined, repository: Repository): Promise<boolean> {
  const format = ['--format=%H %gs', `--max-count=${REFLOG_ENTRIES}`]
  const reflog = await repository.ask(['log', '--walk-reflogs', ...format, name, '--']).catch(() => '')
  const newestFirst: boolean[] = []
  for (const line of recordsOf(reflog)) {
    const [, id, subject = ''] = /^(\w+) (.*)/.exec(line) ?? []
    if (id === savedId) break
    newestFirst.push(WORK.test(subject))
  }
  return newestFirst.some((isWork, at) => isWork && (at === 0 || newestFirst[at + 1] === false))
}
