import { ancestorsOf, isWithin, resolveFrom } from '../../paths.ts'
import { escapePattern, plainMatcherOf } from '../../shell/pattern.ts'
import { ANY, isKnown } from '../../shell/unknown.ts'

export interface Selection {
  /** Paths that between them hold all that is selected. */
  readonly scope: readonly string[]
  has(path: string): boolean
}

/** What git's pathspecs select. None selects the whole working tree. */
export function select(pathspecs: readonly string[], cwd: string, root: string): Selection {
  const parsed = pathspecs.map((pathspec) => parse(pathspec, cwd, root))
  const wanted = parsed.filter(({ isExcluded }) => !isExcluded)
  const unwanted = parsed.filter(({ isExcluded }) => isExcluded)
  const plain = new Set(wanted.flatMap(({ path }) => path ?? []))
  const patterns = wanted.filter(({ path }) => path === undefined)
  const isWanted = (path: string): boolean =>
    wanted.length === 0 ||
    ancestorsOf(path).some((at) => plain.has(at)) ||
    patterns.some(({ matches }) => matches(path))
  return {
    scope: wanted.length === 0 || patterns.length > 0 ? [root] : [...plain].filter((path) => isWithin(path, root)),
    has: (path) => isWithin(path, root) && isWanted(path) && !unwanted.some(({ matches }) => matches(path)),
  }
}

interface Pathspec {
  isExcluded: boolean
  /** Set when it names one path rather than a pattern. */
  path: string | undefined
  matches(path: string): boolean
}

function parse(pathspec: string, cwd: string, root: string): Pathspec {
  const [, long = '', short = '', text = ''] = /^(?::\(([^)]*)\)|:([/!^]*):?)?(.*)$/s.exec(pathspec) ?? []
  const base = long.includes('top') || short.includes('/') || text[0] === ANY ? root : cwd
  const isExcluded = long.includes('exclude') || /[!^]/.test(short)
  const path = resolveFrom(base, text)
  const isPlain = isKnown(text) && (long.includes('literal') || !/[*?[]/.test(text)) && !long.includes('icase')
  if (isPlain) return { isExcluded, path, matches: (other) => isWithin(other, path) }
  const glob = resolveFrom(escapePattern(base), text.replaceAll('**/', '*'))
  const matches = plainMatcherOf(glob, long.includes('icase'))
  // Git tries a pathspec as a plain name first, which is how `app/[id]/page.tsx` is found.
  return { isExcluded, path: undefined, matches: (other) => isWithin(other, path) || ancestorsOf(other).some(matches) }
}
