// What `git clean` removes: git's own dry run, corrected for what earlier commands in the line change.

import { ancestorsOf, below, parentOf, resolveFrom } from '../../paths.ts'
import { decodeEscapes } from '../../shell/quote.ts'
import { recordsOf } from '../../shell/stream.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { WorktreeEffect } from '../effects.ts'
import { ignoreRules } from '../git/ignore.ts'
import { select } from '../git/pathspec.ts'
import type { Repository } from '../git/repository.ts'
import type { Copy } from './file-ledger.ts'
import { type Standing, standings, type Worktree } from './standing.ts'
import type { Item } from './survey.ts'

type Clean = Extract<WorktreeEffect, { kind: 'clean' }>

function namedBy({ pathspecs }: Pick<Clean, 'pathspecs'>): readonly string[] {
  return pathspecs.every(isKnown) ? pathspecs : ['.']
}

/** What git itself says that it would remove, as the disk is now. */
export async function cleanedPaths(
  effect: Pick<Clean, 'flags' | 'pathspecs'>,
  repository: Repository,
  cwd: string,
): Promise<string[]> {
  const listing = await repository.ask(['clean', ...effect.flags.filter(isKnown), '--', ...namedBy(effect)], '', cwd)
  return recordsOf(listing).flatMap((line) => {
    const path = /^Would remove (.*)/s.exec(line)?.[1]
    return path === undefined ? [] : resolveFrom(cwd, path[0] === '"' ? decodeEscapes(path.slice(1, -1)) : path)
  })
}

export async function clean(effect: Clean, worktree: Worktree): Promise<Item[]> {
  const { repository, files, step, cwd } = worktree
  const setting = ['config', '--type=bool', '--get', 'clean.requireForce']
  if (effect.needsConfig && (await repository.lookUp(setting)) !== 'false') return []
  const named = namedBy(effect)
  const pathspecs = named.length > 0 ? named : ['.']
  const [letters = ''] = effect.flags
  const takesIgnored = /x/i.test(letters)
  const [removed, all] = await Promise.all([
    cleanedPaths(effect, repository, cwd),
    standings(worktree, pathspecs, !takesIgnored && files.ignoreFiles.size > 0 ? 'ignored' : 'tracked'),
  ])

  const doomed = new Set<Copy>(takesIgnored ? [] : await noLongerIgnored(all, worktree))
  for (const path of removed) for (const copy of await files.under(path, step)) doomed.add(copy)

  // Without `-d` or a path, git enters only folders in which it tracks something, as it does once a file is added.
  const entersAll = letters.includes('d') || named.length > 0
  const added = all.filter(({ copy, mayBeTracked }) => mayBeTracked && copy.indexChanges.length > 0)
  const opened = new Set(entersAll ? [] : added.flatMap(({ copy }) => ancestorsOf(parentOf(copy.path))))
  const { tracks } = await files.survey.statusOf(repository, select(pathspecs, cwd, repository.root).scope)
  const considered =
    opened.size > 0 ? await standings(worktree, pathspecs, takesIgnored ? 'ignored' : 'untracked') : all
  for (const { copy, isIgnored, mayBeUntracked } of considered) {
    const folder = parentOf(copy.path)
    const wasEntered = (): boolean => entersAll || folder === cwd || tracks(folder)
    if (!copy.madeBy && copy.indexChanges.length === 0 && (!opened.has(folder) || wasEntered())) continue
    if (!mayBeUntracked || !(isIgnored ? takesIgnored : !letters.includes('X'))) doomed.delete(copy)
    else if (opened.has(folder) || wasEntered()) doomed.add(copy)
  }
  return files.remove([...doomed], step)
}

/** The ignored files whose pattern an earlier command took away, as `git stash` does with an uncommitted one. */
async function noLongerIgnored(all: readonly Standing[], { repository, files }: Worktree): Promise<Copy[]> {
  const ignored = all.filter(({ original }) => original?.state === 'ignored').map(({ copy }) => copy)
  if (files.ignoreFiles.size === 0 || ignored.length === 0) return []
  const rules = await ignoreRules(
    ignored.map(({ path }) => path),
    repository,
  )
  const exposed: Copy[] = []
  for (const copy of ignored) {
    const { source = '', pattern = '' } = rules.get(copy.path) ?? {}
    const change = files.ignoreFiles.get(source)
    const name = `HEAD:${below(source, repository.root)}\n`
    const committed = change === 'reverted' ? await repository.ask(['cat-file', '--batch'], name) : ''
    if (change && !committed.split(/\s*\n/).includes(pattern)) exposed.push(copy)
  }
  return exposed
}
