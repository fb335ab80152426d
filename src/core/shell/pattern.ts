import { Minimatch } from 'minimatch'
import { isKnown, UNKNOWN_RUNS } from './unknown.ts'

export type Matcher = (text: string) => boolean

const MAGIC = /[*?[(\\]/

/** A shell pattern over plain text, as in `case` and `find -path`: a star crosses slashes, and unknowns match all. */
export function matcherOf(pattern: string, ignoresCase = false): Matcher {
  if (!ignoresCase && !MAGIC.test(pattern) && isKnown(pattern)) return (text) => text === pattern
  const glob = new Minimatch(asOneName(pattern.replace(UNKNOWN_RUNS, '*')), {
    nobrace: true,
    noglobstar: true,
    nocase: ignoresCase,
    platform: 'linux',
  })
  return (text) => glob.match(asOneName(text))
}

/** For programs that match names themselves, to which `*(1)` is no extended pattern. */
export function plainMatcherOf(pattern: string, ignoresCase = false): Matcher {
  return matcherOf(
    pattern.replace(/\\.|[()]/g, (found) => (found.length === 1 ? `\\${found}` : found)),
    ignoresCase,
  )
}

// The library gives slashes and leading dots a meaning. Here they are letters like any other.
function asOneName(text: string): string {
  return `_${text.replaceAll('/', '\ufdd0')}`
}

export function escapePattern(text: string): string {
  return text.replace(/[*?[\]()\\]/g, '\\$&')
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1')
}

const WILDCARDS = /\\.|[?*+@!]\([^()]*\)|\*+|\?|\[[^[\]/]+\]|\[[^/[]*\[:\w+:\][^/\]]*\]/gs

export function hasWildcard(pattern: string): boolean {
  return MAGIC.test(pattern) && (pattern.match(WILDCARDS) ?? []).some((found) => found[0] !== '\\')
}

/** The pattern as a word, with `mark` where it has a wildcard. */
export function blurPattern(pattern: string, mark: string): string {
  return pattern.replace(WILDCARDS, (found) => (found[0] === '\\' ? found.slice(1) : mark))
}
