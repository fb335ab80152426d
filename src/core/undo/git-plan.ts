// Works out what of one repository's state a command could change: refs, stashes, HEAD and the index.

import { stashesOf } from '../guard/git/commits.ts'
import { MERGE_STATE } from '../guard/git/merge.ts'
import type { Repository } from '../guard/git/repository.ts'
import type { Finding } from '../guard/losses/loss.ts'
import type { Step } from '../guard/timeline.ts'
import type { PathIndex } from '../path-index.ts'
import { child } from '../paths.ts'
import { matcherOf } from '../shell/pattern.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import { isKnown } from '../shell/unknown.ts'
import type { SavedRef, SavedRepository } from './format.ts'
import { changedPaths } from './git-paths.ts'
import { headOf, indexLines, refsOf } from './git-state.ts'

export interface GitPlan {
  readonly repository: Repository
  readonly saved: Omit<SavedRepository, 'root' | 'gitDir' | 'pack'>
  /** The index lines of each path that git may change. */
  readonly index: ReadonlyMap<string, readonly string[]>
  /** The files in which git keeps a merge or a rebase that has stopped. */
  readonly markers: readonly string[]
  /** Commits that will still be there afterwards, whose objects need no saving. */
  readonly keepers: readonly string[]
}

export async function planForRepository(
  repository: Repository,
  steps: readonly Step[],
  findings: readonly Finding[],
  targets: PathIndex<true>,
): Promise<GitPlan> {
  const effects = steps.map(({ effect }) => effect)
  const does = (...kinds: string[]): boolean => effects.some(({ kind }) => kinds.includes(kind))
  const losses = findings.flatMap(({ loss, step }) => (step?.repository === repository ? loss : []))
  const [all, head, stashes, changed] = await Promise.all([
    refsOf(repository),
    headOf(repository),
    does('drop-stash', 'apply-stash') ? stashesOf(repository) : [],
    changedPaths(repository, steps, targets),
  ])

  const current = head.startsWith('refs/') ? head : undefined
  const moved = effects.flatMap((effect) => (effect.kind === 'set-ref' || effect.kind === 'drop-ref' ? effect.ref : []))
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
    (name === current || /^refs\/(?:remotes\/|tags\/|heads\/(?:main|master)$)/.test(name)) &&
    !names.includes(name) &&
    !pushedOver.includes(name)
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

export async function savedRef(repository: Repository, name: string, id: string): Promise<SavedRef> {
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
