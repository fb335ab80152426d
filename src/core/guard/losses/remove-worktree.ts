import { baseName, child, fromNative, isWithin, resolveFrom } from '../../paths.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { Disk } from '../disk.ts'
import type { WorktreeEffect } from '../effects.ts'
import { commitsOnlyIn } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import type { Inspection } from '../inspection.ts'
import type { Loss } from './loss.ts'
import { idsOf, type RefLedger } from './ref-ledger.ts'
import type { Worktree } from './standing.ts'
import type { Item } from './survey.ts'

export async function removeWorktree(
  { name, isForced }: Extract<WorktreeEffect, { kind: 'remove-worktree' }>,
  { repository, files, step, cwd }: Worktree,
  refs: RefLedger,
  inspection: Inspection,
): Promise<(Loss | Item)[]> {
  const { disk } = inspection
  if (!isKnown(name) && isForced) return [{ kind: 'doubt', cause: 'which worktree is removed is not known' }]
  const worktree = await worktreeNamed(name, repository, cwd, disk)
  if (!worktree) return []
  const copies = await files.under(worktree.path, step)
  // Unforced, git refuses a worktree with changes, but does not count ignored files as any.
  if (!isForced && copies.some(({ item }) => item.kind === 'file' && item.state !== 'ignored')) return []
  return [
    ...files.remove(copies, step),
    ...(await commitsOnlyIn(repository, worktree.detachedAt, idsOf(refs.keepers(step)), 'that only this worktree has')),
    ...(disk.platform === 'windows' ? await behindJunctions(worktree.path, inspection) : []),
  ]
}

export async function worktreeNamed(
  name: string,
  repository: Repository,
  cwd: string,
  disk: Disk,
): Promise<{ path: string; detachedAt: string[] } | undefined> {
  const named = resolveFrom(cwd, fromNative(name, disk.platform))
  const real = (await disk.realPath(named)) ?? named
  const [, ...linked] = (await repository.ask(['worktree', 'list', '--porcelain'])).split('\n\n').map((record) => ({
    path: fromNative(/^worktree (.*)/.exec(record)?.[1] ?? '', disk.platform),
    detachedAt: /^HEAD (\w+)\ndetached/m.exec(record)?.slice(1) ?? [],
  }))
  return linked.find(({ path }) => path === real) ?? linked.find(({ path }) => path.endsWith(`/${name}`))
}

/** Git for Windows deletes through a junction, such as a shared `node_modules`. */
async function behindJunctions(root: string, { disk, places }: Inspection): Promise<Loss[]> {
  const lost: Loss[] = []
  for (const { name, kind } of (await disk.list(root)) ?? []) {
    const target = kind === 'link' ? await disk.realPath(child(root, name)) : undefined
    if (!target || isWithin(target, root) || (await disk.stat(target))?.kind !== 'folder') continue
    const what = `what is in ${places.show(target)}, which git reaches through the junction ${baseName(root)}/${name}`
    lost.push({ kind: 'other', what })
  }
  return lost
}
