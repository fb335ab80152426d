// Replays git's effects on the ledgers, and says what each loses.

import { baseName, child, fromNative, isWithin, resolveFrom } from '../../paths.ts'
import { remember } from '../../remember.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { GitEffect } from '../effects.ts'
import { commitsOnlyIn } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import type { Inspection } from '../inspection.ts'
import type { Step } from '../timeline.ts'
import type { Copy, FileLedger } from './file-ledger.ts'
import type { Loss } from './loss.ts'
import { pushLosses } from './push.ts'
import { idsOf, RefLedger } from './ref-ledger.ts'
import { StashLedger } from './stash-ledger.ts'
import type { History, Item } from './survey.ts'
import { folderSavedBy, Worktree } from './worktree.ts'

export class GitLosses {
  private readonly refLedgers = new Map<Repository, Promise<RefLedger>>()
  private readonly stashLedgers = new Map<string, StashLedger>()
  /** What each commit of the line took, by its folder in the file ledger. */
  private readonly committed = new Map<string, Copy[]>()

  constructor(
    private readonly files: FileLedger,
    private readonly inspection: Inspection,
  ) {}

  async replay(effect: GitEffect, step: Step, repository: Repository): Promise<(Loss | Item)[]> {
    const worktree = new Worktree(repository, this.files, step, effect.folder ?? repository.root)
    const folder = folderSavedBy(step, repository)
    switch (effect.kind) {
      case 'discard': {
        const isWhole = effect.pathspecs.every((pathspec) => pathspec === '.')
        const refs = isWhole ? await this.refLedgers.get(repository) : undefined
        return [...(await worktree.discard(effect)), ...((await refs?.dropUncommitted(step)) ?? [])]
      }
      case 'clean':
        return worktree.clean(effect)
      case 'stage':
      case 'unstage':
        await worktree.changeIndex(effect)
        return []
      case 'commit':
        this.committed.set(
          folder,
          await worktree.save(effect.pathspecs, effect.takesUnstaged ? 'tracked' : 'staged', folder),
        )
        await (await this.refs(repository)).extendHead(step, { folder })
        return []
      case 'export-patch':
        await worktree.save(effect.pathspecs, effect.includesStaged ? 'tracked' : 'unstaged', effect.to)
        return []
      case 'stash': {
        // Git cannot stash before the first commit.
        if (!(await repository.commitAt('HEAD'))) return []
        const taken = await worktree.save(effect.pathspecs, effect.takes, folder)
        this.files.remove(taken, step)
        // With nothing to save git makes no stash, and a later drop takes the one that was there.
        if (taken.length > 0) await this.stashes(repository).push(folder)
        return []
      }
      case 'apply-stash':
        await this.stashes(repository).apply(effect.name, effect.isPopped, step)
        return []
      case 'drop-stash':
        return this.stashes(repository).drop(effect.name, step)
      case 'remove-worktree':
        return this.removeWorktree(effect, step, repository)
      default:
        return this.replayOnRefs(effect, step, await this.refs(repository))
    }
  }

  /** What goes with a repository's own folder. */
  async historyLosses({ repository }: History, step: Step): Promise<(Loss | Item)[]> {
    const where = `in ${this.inspection.places.show(repository.root).replace(/^\.$/, 'this repository')} that no remote has`
    const isBare = repository.root === repository.gitDir
    const [commits, stashes] = await Promise.all([
      this.refs(repository).then((refs) => refs.dropAll(step, where)),
      isBare ? [] : this.stashes(repository).drop(undefined, step),
    ])
    return [...commits, ...stashes]
  }

  private async replayOnRefs(effect: GitEffect, step: Step, refs: RefLedger): Promise<(Loss | Item)[]> {
    const { repository } = refs
    switch (effect.kind) {
      case 'set-ref':
        return refs.set(effect, step)
      case 'drop-ref':
        return refs.drop(effect, step)
      case 'push':
        return pushLosses(effect, step, refs)
      case 'expire-reflog': {
        const commits = await commitsOnlyIn(
          repository,
          [],
          idsOf(refs.keepers(step)),
          'that only the reflog remembers',
          ['--reflog'],
        )
        return [
          { kind: 'other', what: 'the reflog, which is how a reset, a rebase or a deleted branch is undone' },
          ...commits,
        ]
      }
      case 'prune-objects': {
        const listing = await repository.ask(['fsck', '--connectivity-only', '--dangling', '--no-progress'])
        const dangling = listing.match(/(?<=^dangling commit )\w+/gm) ?? []
        return commitsOnlyIn(
          repository,
          dangling,
          idsOf(refs.keepers(step)),
          'that nothing points to, but that can still be recovered',
        )
      }
      case 'switch':
        // What the line committed on the branch it leaves is no longer in the working tree.
        for (const folder of await refs.switchTo(effect, step))
          this.files.remove(this.committed.get(folder) ?? [], step)
        return []
      case 'integrate':
        await refs.extendHead(step, { revision: effect.revision })
        return []
      default:
        refs.hasFetched = true
        return []
    }
  }

  private async removeWorktree(
    effect: Extract<GitEffect, { kind: 'remove-worktree' }>,
    step: Step,
    repository: Repository,
  ): Promise<(Loss | Item)[]> {
    const { disk } = this.inspection
    if (!isKnown(effect.name) && effect.isForced)
      return [{ kind: 'doubt', cause: 'which worktree is removed is not known' }]
    const named = resolveFrom(effect.folder ?? repository.root, fromNative(effect.name, disk.platform))
    const real = (await disk.realPath(named)) ?? named
    const [, ...linked] = (await repository.ask(['worktree', 'list', '--porcelain'])).split('\n\n').map((record) => ({
      path: fromNative(/^worktree (.*)/.exec(record)?.[1] ?? '', disk.platform),
      detachedAt: /^HEAD (\w+)\ndetached/m.exec(record)?.[1],
    }))
    const worktree =
      linked.find(({ path }) => path === real) ?? linked.find(({ path }) => path.endsWith(`/${effect.name}`))
    if (!worktree) return []
    const copies = await this.files.under(worktree.path, step)
    // Unforced, git refuses a worktree with changes, but does not count ignored files as any.
    if (!effect.isForced && copies.some(({ item }) => item.kind === 'file' && item.state !== 'ignored')) return []
    const keepers = worktree.detachedAt ? idsOf((await this.refs(repository)).keepers(step)) : []
    return [
      ...this.files.remove(copies, step),
      ...(await commitsOnlyIn(
        repository,
        worktree.detachedAt ? [worktree.detachedAt] : [],
        keepers,
        'that only this worktree has',
      )),
      ...(disk.platform === 'windows' ? await this.behindJunctions(worktree.path) : []),
    ]
  }

  /** Git for Windows deletes through a junction, such as a shared `node_modules`. */
  private async behindJunctions(root: string): Promise<Loss[]> {
    const { disk, places } = this.inspection
    const lost: Loss[] = []
    for (const { name, kind } of (await disk.list(root)) ?? []) {
      const target = kind === 'link' ? await disk.realPath(child(root, name)) : undefined
      if (!target || isWithin(target, root) || (await disk.stat(target))?.kind !== 'folder') continue
      lost.push({
        kind: 'other',
        what: `what is in ${places.show(target)}, which git reaches through the junction ${baseName(root)}/${name}`,
      })
    }
    return lost
  }

  private refs(repository: Repository): Promise<RefLedger> {
    return remember(this.refLedgers, repository, () => RefLedger.open(repository, this.files))
  }

  private stashes(repository: Repository): StashLedger {
    return remember(this.stashLedgers, repository.commonDir, () => new StashLedger(repository, this.files))
  }
}
