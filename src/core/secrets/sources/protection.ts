import { below, isWithin } from '../../paths.ts'
import { absoluteGlob, globMatcher } from '../../policy/globs.ts'
import { listOf, type SecretSettings } from '../../policy/options.ts'
import type { Matcher } from '../../shell/pattern.ts'
import type { KeyNames } from '../find/named-values.ts'
import { classByName, type FileClass, isTemplate } from './file-names.ts'

/** The patterns and allowlist files of the classic hook. */
export interface PathLists {
  readonly patterns: readonly RegExp[]
  readonly replacesBuiltIn: boolean
  readonly allowed: readonly RegExp[]
}

const NO_LISTS: PathLists = { patterns: [], replacesBuiltIn: false, allowed: [] }

/** The built-in names already cover these, and know a template or a script from an env file. */
const BUILT_IN = ['.env', '.env.*', '!*.example']

/** Says which files and keys are protected, by their names alone. */
export class Protection {
  readonly keys: KeyNames
  /** The `secretFiles` that have a folder in them, made absolute. */
  readonly pathGlobs: readonly string[]
  private readonly included: readonly Matcher[]
  private readonly excluded: readonly Matcher[]

  constructor(
    readonly settings: SecretSettings,
    readonly project: string,
    readonly home: string | undefined,
    private readonly lists = NO_LISTS,
  ) {
    this.keys = { secret: new Set(listOf(settings.secretKeys)), identifiers: new Set(listOf(settings.identifierKeys)) }
    const globs = listOf(settings.secretFiles)
      .filter((glob) => !BUILT_IN.includes(glob))
      .map((glob) => glob.replaceAll('\\', '/'))
    const matcherOf = (glob: string): Matcher => globMatcher(glob, project, home)
    const wanted = globs.filter((glob) => glob[0] !== '!')
    this.pathGlobs = wanted.filter((glob) => glob.includes('/')).map((glob) => absoluteGlob(glob, project, home))
    this.included = wanted.map(matcherOf)
    this.excluded = globs.filter((glob) => glob[0] === '!').map((glob) => matcherOf(glob.slice(1)))
  }

  /** For an absolute path. */
  classOf(path: string): FileClass | undefined {
    const { patterns, replacesBuiltIn, allowed } = this.lists
    const isListed = (list: readonly RegExp[]): boolean =>
      list.some(
        (pattern) => pattern.test(path) || (isWithin(path, this.project) && pattern.test(below(path, this.project))),
      )
    if (isListed(allowed) || anyOf(this.excluded)(path)) return undefined
    if (anyOf(this.included)(path) && !isTemplate(path)) return 'env'
    if (isListed(patterns)) return classByName(path) === 'env' ? 'env' : 'credentials'
    return replacesBuiltIn ? undefined : classByName(path)
  }
}

function anyOf(matchers: readonly Matcher[]): Matcher {
  return (path) => matchers.some((matches) => matches(path))
}
