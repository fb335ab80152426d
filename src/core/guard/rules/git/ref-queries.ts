import { Options } from '../../../shell/options.ts'
import { textStream } from '../../../shell/stream.ts'
import { NOTHING, type Reader, type Reading, type Surroundings } from '../rule.ts'
import { given, queryOutput, repositoryFor } from './query.ts'

export const REF_FILTERS = '--merged --no-merged --contains --no-contains --points-at'

const MARKER = '%(if)%(HEAD)%(then)* %(else)  %(end)'
const DETAILS =
  ' %(objectname:short) %(if)%(upstream)%(then)[%(upstream:short): %(upstream:track,nobracket)] %(end)%(subject)'

/** Where an earlier command may have changed the answer, it is widened to every ref that could be in it. */
function forEachRef(
  format: string,
  filters: readonly string[],
  patterns: readonly string[],
  surroundings: Surroundings,
): Reading {
  // Checking a signature would start gpg.
  if (format.includes('signature')) return NOTHING
  const { hasSwitched, hasFetched } = surroundings.earlier
  const mayBeGone = (field: string): string =>
    `%(if)%(upstream)%(then)${field.includes('nobracket') ? 'gone' : '[gone]'}%(end)`
  const fetched = hasFetched ? format.replace(/%\(upstream:track(?:,nobracket)?\)/g, mayBeGone) : format
  const kept = filters.filter((filter) => !hasSwitched || !/^--(?!merged).*=HEAD$/.test(filter))
  const question = [
    'for-each-ref',
    `--format=${hasSwitched ? fetched.replace(MARKER, '  ') : fetched}`,
    ...kept,
    '--',
    ...patterns,
  ]
  return queryOutput(surroundings, question)
}

/** `git branch` and `git tag` as listings. */
export function listRefs(space: string, options: Options, surroundings: Surroundings): Reading {
  const [filter, ...others] = given(options, REF_FILTERS)
  if (!options.hasOnly(`-l -v -r --list --format --sort --no-color --show-current ${REF_FILTERS}`) || others.length > 0)
    return NOTHING
  if (options.has('--show-current')) return currentBranch(['branch', '--show-current'], surroundings)
  const filters = filter ? [`${filter}=${options.value(filter) ?? options.operands[0] ?? 'HEAD'}`] : []
  const patterns = options.operands
    .slice(filter && !options.value(filter) ? 1 : 0)
    .flatMap((pattern) => [space + pattern, ...(pattern.endsWith('*') ? [`${space}${pattern}/**`] : [])])
  const usual = `${space === 'refs/tags/' ? '' : MARKER}%(refname:lstrip=2)${options.has('-v') ? DETAILS : ''}`
  return forEachRef(options.value('--format') ?? usual, filters, patterns.length > 0 ? patterns : [space], surroundings)
}

function currentBranch(question: readonly string[], surroundings: Surroundings): Reading {
  if (surroundings.earlier.hasSwitched) return NOTHING
  return queryOutput({ ...surroundings, earlier: { ...surroundings.earlier, hasChanged: false } }, question)
}

const revParse: Reader = {
  programs: ['git rev-parse'],
  async read({ args }, surroundings) {
    if (args.join(' ') === '--abbrev-ref HEAD')
      return currentBranch(['rev-parse', '--abbrev-ref', 'HEAD'], surroundings)
    const repository = args.length === 1 ? await repositoryFor(surroundings) : undefined
    const paths = new Map([
      ['--show-toplevel', repository?.root],
      ['--git-dir', repository?.gitDir],
      ['--git-common-dir', repository?.commonDir],
    ])
    const path = paths.get(args[0] ?? '')
    return path ? { effects: [], status: 'ok', stdout: textStream(`${path}\n`) } : NOTHING
  },
}

const refListing: Reader = {
  programs: ['git for-each-ref'],
  read({ args }, surroundings) {
    const valued = '--format --sort --merged --no-merged'
    const options = new Options(args, { valued })
    const filters = ['--merged', '--no-merged'].flatMap((name) =>
      options.values(name).map((value) => `${name}=${value}`),
    )
    const format = options.value('--format') ?? '%(objectname) %(objecttype)%09%(refname)'
    return options.hasOnly(valued) ? forEachRef(format, filters, options.operands, surroundings) : NOTHING
  },
}

export const REF_QUERIES: readonly Reader[] = [revParse, refListing]
