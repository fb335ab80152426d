import { baseName } from '../paths.ts'
import { blurPattern, hasWildcard, matcherOf, unescapePattern } from './pattern.ts'
import { ANY, isKnown, NAME } from './unknown.ts'
import type { Files, World } from './world.ts'

const MOST_FOLDERS_LISTED = 5_000

/** The words that a pattern becomes. `options` are the shell's, such as `dotglob`. */
export async function expandGlob(
  pattern: string,
  files: Files,
  options: ReadonlySet<string>,
  world: World,
): Promise<string[]> {
  return world.isResolving && isKnown(pattern)
    ? matchGlob(pattern, files, options, world)
    : [blurPattern(pattern, NAME)]
}

export async function matchGlob(
  pattern: string,
  files: Files,
  options: ReadonlySet<string>,
  world: World,
): Promise<string[]> {
  const segments = pattern.split('/')
  let listed = 0
  // Each prefix is empty or ends in a slash, until the last segment is added.
  let prefixes = ['']
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : ''
    if (!hasWildcard(segment)) {
      prefixes = prefixes.map((prefix) => prefix + unescapePattern(segment) + slash)
      continue
    }
    const isDeep = segment === '**' && options.has('globstar')
    const matches = matcherOf(segment, options.has('nocaseglob'))
    const seesHidden = options.has('dotglob') || /^\\?\./.test(segment)
    const found = isDeep && slash ? [...prefixes] : []
    for (const prefix of prefixes) {
      world.checkDeadline()
      if (++listed > MOST_FOLDERS_LISTED) return [ANY]
      const entries = await files.list(prefix || '.')
      if (!entries) return [blurPattern(pattern, NAME)]
      for (const { name, seen } of entries) {
        if ((name[0] === '.' && !seesHidden) || !matches(name) || (slash && seen.kind === 'file')) continue
        found.push(prefix + name + slash)
        if (isDeep && seen.kind === 'folder') prefixes.push(`${prefix}${name}/`)
      }
    }
    prefixes = found
  }
  const words = hasWildcard(segments.at(-1) ?? '') ? prefixes : await existing(prefixes, files)
  if (words.length > 0) return words.sort()
  return options.has('nullglob') ? [] : [unescapePattern(pattern)]
}

async function existing(paths: readonly string[], files: Files): Promise<string[]> {
  const seen = await Promise.all(paths.map((path) => (baseName(path) ? files.stat(path, false) : undefined)))
  return paths.filter((path, index) => (path.endsWith('/') ? seen[index]?.kind === 'folder' : seen[index]))
}
