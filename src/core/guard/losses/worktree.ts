// What git's commands do to the files of a working tree.

import { below, child, isWithin, resolveFrom } from '../../paths.ts'
import { decodeEscapes } from '../../shell/quote.ts'
import { asLines, recordsOf } from '../../shell/stream.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { Discard, WorktreeEffect } from '../effects.ts'
import { type Selection, select } from '../git/pathspec.ts'
import type { Repository } from '../git/repository.ts'
import { isSureBefore, type Step } from '../timeline.ts'
import type { Copy, FileLedger } from './file-ledger.ts'
import type { Item } from './survey.ts'

type Takes = 'tracked' | 'untracked' | 'ignored'
type Of<Kind> = Extract<WorktreeEffect, { kind: Kind }>

/** How git sees a file when a step runs. Where an earlier step may not have run, both views are allowed for. */
interface Standing {
  readonly copy: Copy
  readonly mayBeTracked: boolean
  readonly mayBeUntracked: boolean
  readonly mayHaveUnstaged: boolean
  readonly isHidden: boolean
}

export class Worktree {
  constructor(
    private readonly repository: Repository,
    private readonly files: FileLedger,
    private readonly step: Step,
    private readonly cwd: string,
  ) {}

  async discard(effect: Discard): Promise<Item[]> {
    const [first = '', ...others] = effect.pathspecs
    if (
      effect.mayStartWithRevision &&
      (!isKnown(first) ? others.length === 0 : await this.repository.commitAt(first))
    ) {
      const overlay: Discard = {
        ...effect,
        pathspecs: others,
        reach: 'overlay',
        source: first,
        mayStartWithRevision: false,
      }
      return others.length === 0 ? [] : this.discard(overlay)
    }
    const { reach, source = 'HEAD' } = effect
    const standings = await this.standings(this.select(effect.pathspecs), source === 'HEAD' ? 'tracked' : 'ignored')
    const candidates = standings.filter(({ copy: { item } }) => {
      const isSpared =
        item.kind === 'file' &&
        (item.hiddenBy === 'skip-worktree' || (effect.resolvesConflicts && item.state === 'conflicted'))
      return !isSpared
    })
    // A file that the source has is written over even if git does not track it.
    const doubtful =
      reach === 'overlay' ? candidates : source === 'HEAD' ? [] : candidates.filter(({ mayBeTracked }) => !mayBeTracked)
    const inSource = await this.presentIn(
      source,
      doubtful.map(({ copy }) => copy),
    )
    const hit = candidates.filter(
      ({ copy, mayBeTracked, mayHaveUnstaged }) =>
        inSource.has(copy) || (mayBeTracked && (reach === 'tracked' || (reach === 'unstaged' && mayHaveUnstaged))),
    )
    return this.files.remove(
      hit.map(({ copy }) => copy),
      this.step,
    )
  }

  async clean({ flags, pathspecs, needsConfig }: Of<'clean'>): Promise<Item[]> {
    const { repository, files, step } = this
    if (needsConfig && (await repository.lookUp(['config', '--type=bool', '--get', 'clean.requireForce'])) !== 'false')
      return []
    const named = pathspecs.every(isKnown) ? pathspecs : ['.']
    const listing = await repository.ask(['clean', ...flags.filter(isKnown), '--', ...named], '', this.cwd)
    const paths = recordsOf(listing).flatMap((line) => /^Would remove (.*)/s.exec(line)?.[1] ?? [])
    const doomed = new Set<Copy>()
    if (paths.length > 0) await files.survey.statusOf(repository, [this.cwd])
    for (const path of paths) {
      const spelled = path[0] === '"' ? decodeEscapes(path.slice(1, -1)) : path
      for (const copy of await files.under(resolveFrom(this.cwd, spelled), step)) doomed.add(copy)
    }
    // The listing knows nothing of what earlier commands in the line moved here, staged or unstaged.
    const selection = this.select(named.length > 0 ? named : ['.'])
    const changed = this.known(selection).filter(({ madeBy, indexChanges }) => madeBy || indexChanges.length > 0)
    for (const { copy, mayBeUntracked } of await this.standingsOf(changed)) {
      const isIgnored = copy.item.kind === 'file' && copy.item.state === 'ignored' && copy.path === copy.item.path
      if (!mayBeUntracked) doomed.delete(copy)
      else if (/x/i.test(flags[0] ?? '') ? isIgnored || !flags[0]?.includes('X') : !isIgnored) doomed.add(copy)
    }
    return files.remove([...doomed], step)
  }

  async changeIndex(effect: Of<'stage' | 'unstage'>): Promise<void> {
    const takes = effect.kind === 'stage' ? effect.takes : 'tracked'
    for (const standing of await this.standings(this.select(effect.pathspecs), takes)) {
      if (effect.kind === 'unstage' || isTaken(standing, takes)) standing.copy.indexChanges.push(this.step)
    }
  }

  /** Copies what a commit or a stash would take to `folder`, and returns it. Unknown pathspecs save nothing. */
  async save(pathspecs: readonly string[], takes: Takes | 'staged' | 'unstaged', folder: string): Promise<Copy[]> {
    if (!pathspecs.every(isKnown)) return []
    const standings = await this.standings(
      this.select(pathspecs),
      takes === 'staged' || takes === 'unstaged' ? 'tracked' : takes,
    )
    const taken = standings.filter((standing) => {
      const { item, indexChanges } = standing.copy
      if (takes === 'staged') return !standing.mayHaveUnstaged
      if (takes !== 'unstaged') return isTaken(standing, takes)
      return isTaken(standing, 'tracked') && item.kind === 'file' && !item.isStaged && indexChanges.length === 0
    })
    const copies = taken.map(({ copy }) => copy)
    this.files.duplicate(copies, this.repository.root, folder, this.step)
    return copies
  }

  private select(pathspecs: readonly string[]): Selection {
    return select(pathspecs, this.cwd, this.repository.root)
  }

  private known(selection: Selection): Copy[] {
    const { root, gitDir } = this.repository
    // What lies in a nested repository or a submodule is out of this one's reach.
    const isNested = ({ item, path }: Copy): boolean => item.repository !== this.repository && path === item.path
    return this.files
      .known(root, this.step)
      .filter(
        (copy) =>
          !isWithin(copy.path, gitDir) && !isNested(copy) && copy.item.kind === 'file' && selection.has(copy.path),
      )
  }

  private async standings(selection: Selection, takes: Takes): Promise<Standing[]> {
    this.files.know(await this.files.survey.inWorktree(this.repository, selection, takes))
    return this.standingsOf(this.known(selection))
  }

  private async standingsOf(copies: readonly Copy[]): Promise<Standing[]> {
    const arrivals = copies.filter(({ item, path }) => path !== item.path).map(({ path }) => path)
    const status = arrivals.length > 0 ? await this.files.survey.statusOf(this.repository, arrivals) : undefined
    return copies.map((copy) => {
      const item = copy.path === copy.item.path && copy.item.kind === 'file' ? copy.item : undefined
      const isTracked = item ? /modified|staged|conflicted/.test(item.state) : (status?.tracks(copy.path) ?? false)
      const isCommitted = isTracked && !item?.isAdded
      let view = {
        mayBeTracked: isTracked,
        mayBeUntracked: !isTracked,
        mayHaveUnstaged: item?.state !== 'staged' || !!copy.madeBy,
      }
      for (const change of copy.indexChanges) {
        const isSure = isSureBefore(change, this.step)
        if (change.effect.kind === 'unstage') {
          view = {
            mayBeTracked: isCommitted || (view.mayBeTracked && !isSure),
            mayBeUntracked: !isCommitted,
            mayHaveUnstaged: true,
          }
        } else
          view = isSure
            ? { mayBeTracked: true, mayBeUntracked: false, mayHaveUnstaged: false }
            : { ...view, mayBeTracked: true }
      }
      return { copy, ...view, isHidden: item?.hiddenBy !== undefined }
    })
  }

  private async presentIn(revision: string, copies: readonly Copy[]): Promise<Set<Copy>> {
    const askable = copies.filter(({ path }) => !path.includes('\n'))
    if (!isKnown(revision))
      return new Set(copies.filter(({ item }) => item.kind === 'file' && !/untracked|ignored/.test(item.state)))
    if (askable.length === 0) return new Set(copies)
    const { root } = this.repository
    const names = asLines(askable.map(({ path }) => `${revision}:${below(path, root)}`))
    const answers = recordsOf(await this.repository.ask(['cat-file', '--batch-check=%(objecttype)'], names))
    const absent = new Set(askable.filter((_, at) => answers[at] !== 'blob' && answers[at] !== 'tree'))
    return new Set(copies.filter((copy) => !absent.has(copy)))
  }
}

function isTaken({ copy: { item, path }, mayBeUntracked, isHidden }: Standing, takes: Takes): boolean {
  const isIgnored = item.kind === 'file' && item.state === 'ignored' && path === item.path
  return !isHidden && (!mayBeUntracked || takes === 'ignored' || (takes === 'untracked' && !isIgnored))
}

/** A made-up folder inside the repository, where the ledger keeps what a step committed or stashed. */
export function folderSavedBy({ index }: Step, { commonDir }: Repository): string {
  return child(commonDir, `objects/step-${index}`)
}
