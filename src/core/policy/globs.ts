import { ancestorsOf, baseName, child, fromNative, resolveFrom } from '../paths.ts'
import { type Matcher, plainMatcherOf } from '../shell/pattern.ts'

export function absoluteGlob(glob: string, project: string, home: string | undefined): string {
  if (home && glob.startsWith('~/')) return child(home, glob.slice(2))
  return resolveFrom(project, /^[a-z]:/i.test(glob) ? fromNative(glob, 'windows') : glob)
}

/** A glob with no slash is for a name anywhere. Any other is a path from the project, the home folder or the root. */
export function globMatcher(glob: string, project: string, home: string | undefined): Matcher {
  if (!glob.includes('/')) {
    const matches = plainMatcherOf(glob)
    return (path) => matches(baseName(path))
  }
  const matchers = [glob, glob.replaceAll('**/', '')].map((one) => plainMatcherOf(absoluteGlob(one, project, home)))
  return (path) => matchers.some((matches) => matches(path))
}

/** Also true for all that is inside a folder that matches. A name counts only below the project, not above it. */
export function treeMatcher(globs: readonly string[], project: string, home: string | undefined): Matcher {
  const matchers = globs.map((glob) =>
    globMatcher(
      glob.replace(/(?<=.)\/(?:\*\*)?$/, (end) => (glob.indexOf('/') < glob.length - end.length ? '' : '/.')),
      project,
      home,
    ),
  )
  const above = new Set(ancestorsOf(project))
  return (path) => ancestorsOf(path).some((at) => !above.has(at) && matchers.some((matches) => matches(at)))
}
