// What grep and its kin would print of the lines that they are given.

import { namesOf } from '../../paths.ts'
import type { Options } from '../../shell/options.ts'
import { plainMatcherOf } from '../../shell/pattern.ts'
import { regexFor, searchOf } from '../../shell/programs/grep.ts'
import { LONGEST_MATCHED } from '../../shell/programs/regex.ts'
import { asLines, recordsOf } from '../../shell/stream.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { Call } from '../../shell/world.ts'
import { UNSEEN_LINE } from './taint.ts'

export const SEARCHERS = /^(?:[efz]?grep|ugrep|rg|ag|ack)$/

/** The file types that can hold a protected file. */
const DATA_TYPES = /^(?:all|config|json|ya?ml|toml|tf|xml|txt|sh)$/

export class Search {
  readonly paths: readonly string[]
  readonly isRecursive: boolean
  private readonly options: Options
  private readonly patterns: readonly string[]
  /** Unlike grep, the newer tools pass by hidden and ignored files. */
  private readonly isChoosy: boolean

  constructor(private readonly call: Call) {
    const { options, patterns, paths } = searchOf(call.args)
    this.options = options
    this.patterns = patterns
    this.paths = paths
    this.isChoosy = !call.program.endsWith('grep')
    this.isRecursive = this.isChoosy || options.has('-r -R --recursive --dereference-recursive')
  }

  get printsLines(): boolean {
    const quiet = `-q -c -l --quiet --silent --count --count-matches --files --files-with-matches --files-without-match${this.isChoosy ? '' : ' -L'}`
    return !this.options.has(quiet)
  }

  /** Whether a search of a folder looks into the file at this path below it, and does so even if git ignores that. */
  reach(path: string): 'always' | 'unless ignored' | 'never' {
    const { options } = this
    const names = namesOf(path)
    const fits = (glob: string, candidates: readonly string[]): boolean =>
      spelledOut(glob).some((one) =>
        [...candidates, path].some(plainMatcherOf(one.replace(/^\*\*\/|\/(?:\*\*)?$/g, ''))),
      )
    const globs = options.values('--include -g --glob --iglob')
    const wanted = globs.filter((glob) => glob[0] !== '!')
    const unwanted = [
      ...options.values('--exclude --exclude-dir'),
      ...globs.flatMap((glob) => (glob[0] === '!' ? glob.slice(1) : [])),
    ]
    const types = options.values('-t --type')
    if (
      unwanted.some((glob) => fits(glob, names)) ||
      (types.length > 0 &&
        !types.some((type) => DATA_TYPES.test(type) && path.includes(type.slice(0, 1) === 'y' ? '.y' : `.${type}`)))
    )
      return 'never'
    if (wanted.length > 0) return wanted.some((glob) => fits(glob, names.slice(-1))) ? 'always' : 'never'
    if (!this.isChoosy) return 'always'
    const unrestricted = options.count('-u --unrestricted')
    if (names.some((name) => name[0] === '.') && unrestricted < 2 && !options.has('--hidden -.')) return 'never'
    return unrestricted > 0 || options.last('--no-ignore --no-ignore-vcs') ? 'always' : 'unless ignored'
  }

  output(text: string): string {
    const { options } = this
    const regex = regexFor(this.call.program, options, this.patterns)
    const isInverted = options.has('-v --invert-match')
    // Where the pattern cannot be run, a line must at least have one of its words.
    const words = this.patterns
      .join(' ')
      .toLowerCase()
      .replace(/\\.|\[[^\]]*\]/g, ' ')
      .match(/\w{3,}/g)
    const mayMatch = (line: string): boolean =>
      isInverted || !words || words.some((word) => line.toLowerCase().includes(word))
    const lines = recordsOf(text)
    const printed = lines.map((line): readonly string[] => {
      const isNamesOnly =
        options.has('-o --only-matching') &&
        /^\^(?:\(export \)\?)?(?:\[[^\]]*\]|\\w)[*+]+=?$/.test(String(this.patterns).replace(/\[[^\]]*\](?=\[)/, ''))
      if (!isKnown(line) || (line.startsWith(UNSEEN_LINE) && !isNamesOnly)) return [line]
      if (!regex) return mayMatch(line) ? [line] : []
      const pieces = line.match(new RegExp(`.{1,${LONGEST_MATCHED}}`, 'gs')) ?? ['']
      if (options.has('-o --only-matching'))
        return pieces.flatMap((piece) => piece.match(new RegExp(regex, `${regex.flags}g`)) ?? [])
      return pieces.some((piece) => regex.test(piece)) === isInverted ? [] : [line]
    })
    const around = (spellings: string): number =>
      Number(
        options.value(`${spellings} -C --context`) ?? this.call.args.find((arg) => /^-\d+$/.test(arg))?.slice(1) ?? 0,
      )
    const [before, after] = [around('-B --before-context'), around('-A --after-context')]
    const isNear = (at: number): boolean =>
      printed.slice(Math.max(0, at - after), at + before + 1).some(({ length }) => length > 0)
    const shown = before + after === 0 ? printed.flat() : lines.filter((_, at) => isNear(at))
    const hasName = ((this.isRecursive && !this.isChoosy) || this.paths.length > 1) && !options.has('-h --no-filename')
    const lead = (hasName ? 'file:' : '') + (options.has('-n --line-number') ? '1:' : '')
    return asLines(shown.map((line) => (line.startsWith(UNSEEN_LINE) ? line : lead + line)))
  }
}

/** `*.{ts,json}` as its alternatives. */
function spelledOut(glob: string): string[] {
  const [, head = glob, choices = '', tail = ''] = /^(.*?)\{(.*?)\}(.*)$/.exec(glob) ?? []
  return choices.split(',').map((choice) => head + choice + tail)
}
