// Commands that put what would be lost somewhere safe.

import { below, isWithin } from '../../paths.ts'
import { quote as quoteForBash } from '../../shell/quote.ts'
import { isGitEffect } from '../effects.ts'
import { isTracked } from '../git/status.ts'
import type { Finding, UnsavedFile } from '../losses/loss.ts'
import { isKeepsake } from '../losses/replaceable.ts'
import type { Places } from '../places.ts'

const MOST_NAMED = 5

export type Quote = (word: string) => string

/** A stash for the files, and a branch for the commits and stashes. Undefined if that cannot keep it all. */
export function gitSaves(
  findings: readonly Finding[],
  places: Places,
  quote: Quote = quoteForBash,
): string | undefined {
  const branches = new Set<string>()
  const files: UnsavedFile[] = []
  for (const { loss, step } of findings) {
    const byGit = step !== undefined && isGitEffect(step.effect) && step.effect.kind !== 'push'
    const git = step?.repository && gitIn(step.repository.root, places, quote)
    // A stash takes an untracked file away, and `rm` would then fail on it.
    if (loss.kind === 'file' && (isTracked(loss) || (byGit && loss.state === 'untracked'))) files.push(loss)
    else if (loss.kind === 'stash' && git) branches.add(`${git} branch kept/${loss.id.slice(0, 7)} ${quote(loss.name)}`)
    else if (loss.kind === 'commit' && byGit && loss.tip)
      branches.add(`${git} branch kept/${loss.tip.slice(0, 7)} ${loss.tip.slice(0, 7)}`)
    else return undefined
  }
  return [...branches, ...stashOf(files, places, quote)].join(' && ')
}

function stashOf(files: readonly UnsavedFile[], places: Places, quote: Quote): string[] {
  const root = files[0]?.repository?.root
  if (root === undefined) return []
  const git = gitIn(root, places, quote)
  const base = git === 'git' ? places.cwd : root
  const paths = [
    ...new Set(files.map(({ path }) => (isWithin(path, base) ? below(path, base) : `:/${below(path, root)}`))),
  ]
  const untracked = files.some(({ state }) => state === 'untracked') ? ' -u' : ''
  return [`${git} stash push${untracked}${paths.length <= MOST_NAMED ? ` -- ${paths.map(quote).join(' ')}` : ''}`]
}

/** The files that would be lost or, when they are many or include a repository, the targets. */
export function pathsToSave(findings: readonly Finding[]): string[] | undefined {
  const files = new Set(findings.map(({ loss }) => (loss.kind === 'file' ? loss.path : undefined)))
  const targets = new Set(findings.map(({ step }) => (step && 'path' in step.effect ? step.effect.path : undefined)))
  const paths = [files, targets].find((some) => some.size <= MOST_NAMED && !some.has(undefined))
  return paths && [...paths].map((path = '') => path)
}

export function tarSave(findings: readonly Finding[], places: Places, archive: string): string | undefined {
  const names = pathsToSave(findings)?.map((path) => spell(path, places))
  if (!names) return undefined
  const tar = `tar -czf ${archive} ${names.sort().join(' ')}`
  return findings.some(({ loss }) => loss.kind === 'file' && isKeepsake(loss.path)) ? `(umask 077; ${tar})` : tar
}

function gitIn(root: string, places: Places, quote: Quote): string {
  return isWithin(places.cwd, root) ? 'git' : `git -C ${spell(root, places, quote)}`
}

/** A path as it would be typed in the working folder. */
export function spell(path: string, places: Places, quote: Quote = quoteForBash): string {
  const shown = places.show(path)
  if (isWithin(path, places.cwd) && shown[0] !== '/') return quote(shown.replace(/^-/, './-'))
  return shown === '~' ? shown : shown.startsWith('~/') ? `~/${quote(shown.slice(2))}` : quote(shown)
}
