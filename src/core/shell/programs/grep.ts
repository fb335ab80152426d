import { Options } from '../options.ts'
import { plainMatcherOf } from '../pattern.ts'
import { asLines, lazyStream, type Printed, recordsOf } from '../stream.ts'
import { ANY, isLiteral } from '../unknown.ts'
import { type Call, type Launcher, printing, type Result, type World } from '../world.ts'
import { filtered } from './filters.ts'
import { inputOf } from './input.ts'
import { escapeRegex, LONGEST_MATCHED, regexOf } from './regex.ts'
import { walk } from './walk.ts'

const VALUED =
  '-e -f -m -A -B -C -g -t --regexp --file --max-count --include --exclude --exclude-dir --glob --type --context -T --type-not --iglob --after-context --before-context'
const SELECTING =
  '-v -i -w -x -E -F -e -z -s -h --invert-match --ignore-case --extended-regexp --fixed-strings --regexp --color'
const MOST_FILES_READ = 500

export function searchOf(args: readonly string[]): { options: Options; patterns: string[]; paths: string[] } {
  const options = new Options(args, { valued: VALUED })
  const named = options.values('-e --regexp')
  const takesPattern = named.length === 0 && !options.has('-f --files')
  const patterns = takesPattern ? options.operands.slice(0, 1) : named
  return { options, patterns, paths: options.operands.slice(takesPattern ? 1 : 0) }
}

export function grep(call: Call, { world }: Launcher): Result {
  const { options, patterns, paths } = searchOf(call.args)
  if (options.has('-l --files --files-with-matches') || listsUnmatched(call, options)) {
    return printing(
      call,
      lazyStream(() => matchingFiles(call, options, patterns, paths, world)),
    )
  }
  const select = (input: Printed): Printed | undefined => {
    if (!options.hasOnly(SELECTING) || paths.length > 1) return undefined
    const regex = regexFor(call.program, options, patterns)
    const separator = options.has('-z') ? '\0' : '\n'
    const isUndecided = (line: string): boolean => !regex || !isLiteral(line) || line.length > LONGEST_MATCHED
    const kept = recordsOf(input.text, separator).filter((line) => {
      world.checkDeadline()
      return isUndecided(line) || regex?.test(line) !== options.has('-v --invert-match')
    })
    return { text: asLines(kept, separator), isExact: input.isExact && !kept.some(isUndecided) }
  }
  return printing(call, filtered(inputOf(call, paths, world), select, world))
}

/** To ripgrep, `-L` means following links. */
function listsUnmatched({ program }: Call, options: Options): boolean {
  return options.has(`--files-without-match${program === 'rg' ? '' : ' -L'}`)
}

export function regexFor(program: string, options: Options, patterns: readonly string[]): RegExp | undefined {
  if (patterns.length === 0 || !isLiteral(patterns.join(''))) return undefined
  const isFixed = program === 'fgrep' || options.has('-F --fixed-strings')
  const isExtended = isFixed || program !== 'grep' || options.has('-E -P --extended-regexp --perl-regexp')
  const regex = regexOf(patterns.map((p) => (isFixed ? escapeRegex(p) : p)).join(isExtended ? '|' : '\\|'), isExtended)
  const [before, after] = options.has('-x --line-regexp')
    ? ['^', '$']
    : options.has('-w --word-regexp')
      ? ['\\b', '\\b']
      : ['', '']
  return regex && new RegExp(`${before}(?:${regex.source})${after}`, options.has('-i --ignore-case') ? 'im' : 'm')
}

async function matchingFiles(
  call: Call,
  options: Options,
  patterns: readonly string[],
  paths: readonly string[],
  world: World,
): Promise<Printed | string> {
  const files = world.filesAt(call)
  const isRipgrep = call.program === 'rg'
  const skipsFolder = options.values('--exclude-dir').map((pattern) => plainMatcherOf(pattern))
  const globs = options.values(isRipgrep ? '-g --glob' : '--include')
  const includes = globs.some((glob) => /^!|[/{]/.test(glob)) ? [] : globs.map((glob) => plainMatcherOf(glob))
  const candidates: string[] = []
  for (const start of paths.length > 0 ? paths : ['.']) {
    const extent = await walk(start, files, world, 'start', ({ path, name, seen, depth }) => {
      const isHidden = isRipgrep && depth > 0 && name[0] === '.' && !options.has('--hidden -. -u --unrestricted')
      const isIncluded = includes.length === 0 || includes.some((matches) => matches(name))
      if (seen.kind === 'file' && isIncluded && !isHidden) candidates.push(paths.length > 0 ? path : path.slice(2))
      return !isHidden && !skipsFolder.some((matches) => matches(name))
    })
    if (extent !== 'whole') return ANY
  }
  const separator = options.has('-Z -0 --null') ? '\0' : '\n'
  const regex = regexFor(call.program, options, patterns)
  // Whole files are searched only for patterns without repeats, whose cost is linear.
  if (
    !regex ||
    /[*+{]/.test(regex.source) ||
    options.has('-v -S --invert-match --smart-case') ||
    candidates.length > MOST_FILES_READ
  ) {
    return { text: asLines(candidates, separator), isExact: false }
  }
  const texts = await Promise.all(candidates.map((path) => files.read(path)))
  const isWanted = (text: string): boolean => text === ANY || regex.test(text) !== listsUnmatched(call, options)
  return {
    text: asLines(
      candidates.filter((_, at) => isWanted(texts[at] as string)),
      separator,
    ),
    isExact: !isRipgrep,
  }
}
