// What discarding, staging and saving do to the files of a working tree.

import { child } from '../../paths.ts'
import { recordsOf } from '../../shell/stream.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { Disk } from '../disk.ts'
import type { Discard, IndexChange, Takes, WorktreeEffect } from '../effects.ts'
import { idsIn } from '../git/hash.ts'
import { select } from '../git/pathspec.ts'
import type { Repository } from '../git/repository.ts'
import type { Step } from '../timeline.ts'
import type { Copy } from './file-ledger.ts'
import { copiesOf, isTaken, type Standing, standings, type Worktree } from './standing.ts'
import type { Item } from './survey.ts'

type Of<Kind> = Extract<WorktreeEffect, { kind: Kind }>

export async function discard(effect: Discard, worktree: Worktree, disk: Disk): Promise<Item[]> {
  const { repository, files, step } = worktree
  const { reach, source = 'HEAD' } = effect
  const [first = '', ...others] = effect.pathspecs
  if (effect.mayStartWithRevision && (isKnown(first) ? await repository.commitAt(first) : others.length === 0)) {
    if (others.length === 0) return []
    return discard({ kind: 'discard', pathspecs: others, reach: 'overlay', source: first }, worktree, disk)
  }
  if (effect.needsSource && isKnown(source) && !(await repository.commitAt(source))) return []

  const all = await standings(worktree, effect.pathspecs, source === 'HEAD' ? 'tracked' : 'ignored')
  const candidates = all.filter(({ original }) => original?.hiddenBy !== 'skip-worktree')
  // A file that the source has is written over even if git does not track it.
  const asked = candidates.filter(({ mayBeTracked }) => reach === 'overlay' || (source !== 'HEAD' && !mayBeTracked))
  const inSource = isKnown(source)
    ? await idsIn(
        source,
        asked.map(({ copy }) => copy.path),
        repository,
      )
    : undefined

  const isHit = ({ copy, original, mayBeTracked, mayHaveUnstaged }: Standing): boolean => {
    if (inSource?.has(copy.path)) return true
    if (!mayBeTracked) return false
    if (reach === 'overlay') return !inSource || copy.path.includes('\n')
    if (reach === 'staged') return !mayHaveUnstaged || original?.state === 'conflicted'
    return reach === 'tracked' || mayHaveUnstaged
  }
  const displaced = reach === 'staged' || effect.removesFiles ? [] : await inTheWay(effect, worktree, disk)
  return files.remove([...new Set([...copiesOf(candidates.filter(isHit)), ...displaced])], step)
}

/** To write a file, git removes a folder that has its name, and a file that has the name of a folder above it. */
async function inTheWay({ pathspecs, source }: Discard, worktree: Worktree, disk: Disk): Promise<Copy[]> {
  const { repository, files, step, cwd } = worktree
  const { root } = repository
  const selection = select(pathspecs, cwd, root)
  const [{ missing }, commit] = await Promise.all([
    files.survey.statusOf(repository, selection.scope),
    source && source !== 'HEAD' && isKnown(source) ? repository.commitAt(source) : undefined,
  ])
  const added = commit
    ? await repository.ask([
        'diff-index',
        '--cached',
        '-z',
        '--name-only',
        '--ignore-submodules',
        '--diff-filter=D',
        commit,
      ])
    : ''
  const written = [...missing, ...recordsOf(added, '\0').map((name) => child(root, name))].filter(selection.has)
  const obstacles = new Set<string>()
  for (const path of written) {
    const obstacle = (await disk.obstacleAbove(path)) ?? ((await disk.stat(path))?.kind === 'folder' && path)
    if (obstacle) obstacles.add(obstacle)
  }
  return (await Promise.all([...obstacles].map((path) => files.under(path, step)))).flat()
}

export async function changeIndex(effect: IndexChange, worktree: Worktree): Promise<void> {
  const isAdding = effect.kind === 'stage' || effect.kind === 'announce'
  const takes = 'takes' in effect ? effect.takes : isAdding ? 'untracked' : 'tracked'
  for (const standing of await standings(worktree, effect.pathspecs, takes)) {
    if (!isAdding || isTaken(standing, takes)) standing.copy.indexChanges.push(worktree.step)
  }
}

/** Copies what a commit or a stash would take to `folder`, and returns it. Unknown pathspecs save nothing. */
export async function save(
  pathspecs: readonly string[],
  takes: Takes | 'staged',
  folder: string,
  worktree: Worktree,
): Promise<Copy[]> {
  const all = pathspecs.every(isKnown)
    ? await standings(worktree, pathspecs, takes === 'staged' ? 'tracked' : takes)
    : []
  const taken = copiesOf(
    all.filter((standing) => (takes === 'staged' ? !standing.mayHaveUnstaged : isTaken(standing, takes))),
  )
  worktree.files.duplicate(taken, worktree.repository.root, folder, worktree.step)
  return taken
}

/** A diff has nothing of a binary file, nor of what is staged unless it was asked for. */
export async function exportPatch(
  { pathspecs, includesStaged, to }: Of<'export-patch'>,
  worktree: Worktree,
  disk: Disk,
): Promise<void> {
  for (const standing of pathspecs.every(isKnown) ? await standings(worktree, pathspecs, 'tracked') : []) {
    const { copy, original } = standing
    const isWhole = includesStaged || (!original?.isStaged && copy.indexChanges.length === 0)
    const isText = (await disk.read(copy.item.path))?.includes('\0') === false
    if (isWhole && isText && isTaken(standing, 'tracked'))
      worktree.files.duplicate([copy], worktree.repository.root, to, worktree.step)
  }
}

/** A made-up folder inside the repository, where the ledger keeps what a step committed or stashed. */
export function folderSavedBy({ index }: Step, { commonDir }: Repository): string {
  return child(commonDir, `objects/step-${index}`)
}
