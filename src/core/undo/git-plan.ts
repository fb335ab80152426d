// Works out what of one repository's state a command could change: refs, stashes, HEAD and the index.

import type { Disk } from '../guard/disk.ts'
import type { Effect } from '../guard/effects.ts'
import { branchNamed, stashesOf } from '../guard/git/commits.ts'
import { branchBeingRebased, MERGE_STATE } from '../guard/git/merge.ts'
import type { Repository } from '../guard/git/repository.ts'
import type { Inspection } from '../guard/inspection.ts'
import type { Finding } from '../guard/losses/loss.ts'
import type { Step } from '../guard/timeline.ts'
import type { PathIndex } from '../path-index.ts'
import { child } from '../paths.ts'
import { matcherOf } from '../shell/pattern.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import { isKnown } from '../shell/unknown.ts'
import type { SavedRef, SavedRepository } from './format.ts'
import { blobsIn } from './git-pack.ts'
import { changedPaths } from './git-paths.ts'
import { headOf, indexLines, isBranch, refsOf } from './git-state.ts'

export interface GitPlan {
  readonly repository: Repository
  readonly saved: Omit<SavedRepository, 'root' | 'gitDir' | 'pack'>
  /** The index lines of each path that git may change. */
  readonly index: ReadonlyMap<string, readonly string[]>
  /** The files in which git keeps a merge or a rebase that has stopped. */
  readonly markers: readonly string[]
  /** Objects to keep that only a saved file names. */
  readonly objects?: readonly string[]
  /** Commits that will still be there afterwards, whose objects need no saving. */
  readonly keepers: readonly string[]
}

const LASTING = /^refs\/(?:remotes\/|tags\/|heads\/(?:main|master)$)/

export async function planForRepository(
  repository: Repository,
  steps: readonly Step[],
  findings: readonly Finding[],
  targets: PathIndex<true>,
  disk: Disk,
): Promise<GitPlan> {
  const effects = steps.map(({ effect }) => effect)
  const does = (...kinds: string[]): boolean => effects.some(({ kind }) => kinds.includes(kind))
  const losses = findings.flatMap(({ loss, step }) => (step?.repository === repository ? loss : []))
  const [all, head, headCommit, stashes, changed] = await Promise.all([
    refsOf(repository),
    headOf(repository),
    repository.commitAt('HEAD'),
    does('drop-stash', 'apply-stash') ? stashesOf(repository) : [],
    changedPaths(repository, steps, targets),
  ])

  const current = isBranch(head) ? head : undefined
  const named = effects.flatMap((effect) => (effect.kind === 'set-ref' || effect.kind === 'drop-ref' ? effect.ref : []))
  const givesUp = effects.some((effect) => effect.kind === 'discard' && effect.needsMerge)
  const rebased = givesUp ? await branchBeingRebased(repository, disk) : undefined
  const moved = [
    ...named,
    ...(named.includes('HEAD') ? await branchesSwitchedTo(effects, repository) : []),
    ...(rebased ? [rebased, 'HEAD'] : []),
  ]
  const names = [...all.keys()].filter((name) =>
    moved.some((ref) => (ref === 'HEAD' ? name === current : isKnown(ref) ? name === ref : matcherOf(ref)(name))),
  )
  const refs = await Promise.all(names.map((name) => savedRef(repository, name, all.get(name) ?? '')))
  const tips = losses.flatMap((loss) => ('remoteTip' in loss && loss.remoteTip) || [])
  const remoteTips = [...new Map(tips.map((tip) => [`${tip.remote}/${tip.branch}`, tip])).values()]
  const lostCommits = losses.flatMap((loss) => (loss.kind === 'commit' && !loss.remoteTip ? loss.hash : []))
  const isLost = ({ id, name }: { id: string; name: string }): boolean =>
    losses.some(
      (loss) => (loss.kind === 'stash' && loss.id === id) || (loss.kind === 'file' && loss.fromStash === name),
    )

  const pushedOver = remoteTips.map(({ remote, branch }) => `refs/remotes/${remote}/${branch}`)
  const isLasting = (name: string): boolean =>
    (name === current || LASTING.test(name)) && !names.includes(name) && !pushedOver.includes(name)
  const landings = await Promise.all(
    effects.map((effect) =>
      effect.kind === 'set-ref' && moved.length === 1 ? repository.commitAt(effect.to) : undefined,
    ),
  )
  const keepers = [...all].flatMap(([name, id]) => (isLasting(name) ? id : []))

  return {
    repository,
    saved: {
      head: does('switch') || (!current && moved.includes('HEAD')) ? head : undefined,
      headCommit,
      refs,
      stashes: stashes.some(isLost)
        ? stashes.map((stash) => ({ id: stash.id, subject: stash.subject, isLost: isLost(stash) }))
        : [],
      remoteTips,
      strays: await straysAmong(lostCommits, [...refs.map(({ id }) => id), ...(current ? [] : [head])], repository),
    },
    index: await indexLines(repository, changed),
    markers: does('discard') ? MERGE_STATE.map((name) => child(repository.gitDir, name)) : [],
    keepers: keepers.concat(landings.filter((id) => id !== undefined)),
  }
}

/** What a linked worktree's own index and HEAD need, kept in the repository that outlasts it. */
export async function planForWorktree(worktree: Repository, inspection: Inspection): Promise<GitPlan[]> {
  const { root, commonDir } = worktree
  const [repository, head, commit, all] = await Promise.all([
    inspection.repositoryAt(commonDir, commonDir),
    headOf(worktree),
    worktree.commitAt('HEAD'),
    refsOf(worktree),
  ])
  if (!repository || !commit) return []
  const staged = recordsOf(await worktree.ask(['diff-index', '--cached', '-z', '--name-only', commit]), '\0')
  const lines = await indexLines(
    worktree,
    staged.map((name) => child(root, name)),
  )
  const saved = { refs: [], stashes: [], remoteTips: [], strays: [] }
  const objects = [...blobsIn(lines), ...(isBranch(head) ? [] : [commit])]
  const keepers = [...all].flatMap(([name, id]) => (LASTING.test(name) ? id : []))
  return [{ repository, saved, index: new Map(), markers: [], objects, keepers }]
}

async function branchesSwitchedTo(effects: readonly Effect[], repository: Repository): Promise<string[]> {
  const words = effects.flatMap((effect) => (effect.kind === 'switch' && !effect.isDetaching ? effect.to : []))
  return Promise.all(words.map((word) => branchNamed(word, repository)))
}

async function savedRef(repository: Repository, name: string, id: string): Promise<SavedRef> {
  const section = name.startsWith('refs/heads/') ? `branch.${name.slice('refs/heads/'.length)}.` : undefined
  const listing = section ? await repository.ask(['config', '--local', '--list', '-z']) : ''
  const config = recordsOf(listing, '\0').flatMap((record): [string, string][] => {
    const [, key = '', value = ''] = /^([^\n]*)\n?(.*)/s.exec(record) ?? []
    return key.slice(0, key.lastIndexOf('.') + 1) === section ? [[key, value]] : []
  })
  return { name, id, config }
}

/** Of the commits that `saved` does not reach, those that no other one does. */
async function straysAmong(
  commits: readonly string[],
  saved: readonly string[],
  repository: Repository,
): Promise<string[]> {
  if (commits.length === 0) return []
  const revisions = asLines([...commits, ...saved.map((id) => `^${id}`)])
  const lines = recordsOf(await repository.ask(['rev-list', '--parents', '--stdin'], revisions)).map((line) =>
    line.split(' '),
  )
  const parents = new Set(lines.flatMap(([, ...itsParents]) => itsParents))
  return lines.flatMap(([id = '']) => (parents.has(id) ? [] : id))
}
