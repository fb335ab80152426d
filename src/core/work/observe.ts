// Notes how a command finds the files that it is about to change, since afterwards their times are its own.

import type { Disk } from '../guard/disk.ts'
import type { Effect } from '../guard/effects.ts'
import { filesChangedBy, stashesOf, writtenAt } from '../guard/git/commits.ts'
import { select } from '../guard/git/pathspec.ts'
import type { Repository } from '../guard/git/repository.ts'
import type { Inspection } from '../guard/inspection.ts'
import { Survey } from '../guard/losses/survey.ts'
import type { Step } from '../guard/timeline.ts'
import { below, child } from '../paths.ts'
import { recordsOf } from '../shell/stream.ts'
import { isKnown } from '../shell/unknown.ts'
import type { Note, Sighting } from './journal.ts'

const OBSERVED = new Set(['overwrite', 'append', 'copy', 'move', 'stash', 'commit', 'apply-stash', 'export-patch'])

const COMPRESSED = /\.(?:gz|bz2|xz|zst)$/

export function isObserved(effect: Effect): boolean {
  return OBSERVED.has(effect.kind) || (effect.kind === 'set-ref' && effect.keepsContent === true)
}

export async function sightingOf(path: string, disk: Disk): Promise<Sighting> {
  return { kind: 'seen', path, modifiedMs: (await disk.stat(path))?.modifiedMs ?? null }
}

export async function observe(steps: readonly Step[], inspection: Inspection): Promise<Note[]> {
  const { disk } = inspection
  const observed = steps.filter(
    ({ effect, site, isGuess }) => isObserved(effect) && site.machine === undefined && !isGuess,
  )
  const notes = observed.map(async ({ effect, repository, index }): Promise<Note[]> => {
    if ('path' in effect) return [await sightingOf(effect.path, disk)]
    if (effect.kind === 'copy' || effect.kind === 'move') {
      const { kind, from, to } = effect
      return [{ kind: 'carry', from, to, isCopy: kind === 'copy' && !COMPRESSED.test(to) }, await sightingOf(to, disk)]
    }
    if (effect.kind === 'export-patch' && repository) {
      const { root } = repository
      const selection = select(effect.pathspecs, effect.folder ?? root, root)
      const items = await new Survey(inspection, []).inWorktree(repository, selection, 'tracked')
      return items.map(({ path }) => ({ kind: 'carry', from: path, to: child(effect.to, below(path, root)) }))
    }
    const switched = steps.findLast((step) => step.index < index && step.effect.kind === 'switch')?.effect
    return repository
      ? carriedByGit(effect, switched?.kind === 'switch' ? switched.to : 'HEAD', repository, inspection)
      : []
  })
  return [...new Map((await Promise.all(notes)).flat().map((note) => [JSON.stringify(note), note])).values()]
}

/** Work that git moves between the working tree, a stash and a commit stays whose it was. */
async function carriedByGit(
  effect: Effect,
  head: string,
  repository: Repository,
  inspection: Inspection,
): Promise<Sighting[]> {
  const { disk } = inspection
  const { root } = repository
  const unsaved = (path: string, modifiedMs: number | undefined): Sighting => ({
    kind: 'seen',
    path,
    modifiedMs: modifiedMs ?? 0,
    isUnsaved: true,
  })
  const outOf = async (ids: readonly string[], areStashes: boolean): Promise<Sighting[]> => {
    const times = await Promise.all(ids.map((id) => writtenAt(id, repository, disk)))
    const oldest = times.reduce((least: number, time) => Math.min(least, time ?? 0), Number.POSITIVE_INFINITY)
    const paths = await filesChangedBy(areStashes ? [] : ids, areStashes ? ids : [], repository)
    return paths.map((path) => unsaved(path, oldest))
  }

  if (effect.kind === 'apply-stash') {
    const stashes = await stashesOf(repository)
    const named = stashes[Number(/\d+/.exec(effect.name)?.[0] ?? 0)]
    return outOf(
      (named && isKnown(effect.name) ? [named] : stashes).map(({ id }) => id),
      true,
    )
  }
  if (effect.kind === 'set-ref') {
    const [from, to] = await Promise.all(
      [head, effect.to.replace(/^(?:HEAD|@)(?![\w{])/, head)].map((name) => repository.commitAt(name)),
    )
    return from && to ? outOf(recordsOf(await repository.ask(['rev-list', from, `^${to}`, '--'])), false) : []
  }
  const items = await new Survey(inspection, []).inWorktree(repository, select([], root, root), 'untracked')
  return Promise.all(items.map(async ({ path }) => unsaved(path, (await disk.stat(path))?.modifiedMs)))
}
