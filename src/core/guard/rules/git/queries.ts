// Git commands whose output names what a later command acts on. Each is answered by a read-only question built
// from the options that are understood; with any other option the output is unknown.

import { Options } from '../../../shell/options.ts'
import { lazyStream, type Printed, textStream, UNKNOWN_OUTPUT } from '../../../shell/stream.ts'
import { ANY, isKnown, isLiteral } from '../../../shell/unknown.ts'
import { locateRepository } from '../../git/locate.ts'
import type { Repository } from '../../git/repository.ts'
import { NOTHING, type Reader, type Reading, type Surroundings } from '../rule.ts'

async function repositoryFor({ inspection, files, launcher }: Surroundings): Promise<Repository | undefined> {
  const canAsk = inspection && launcher.world.isResolving && isKnown(files.absolute('.'))
  return canAsk ? locateRepository('.', {}, files, inspection) : undefined
}

export function queryOutput(surroundings: Surroundings, question: readonly string[], isExact = true): Reading {
  const stdout = lazyStream(async (): Promise<Printed | string> => {
    const repository = isLiteral(question.join('')) ? await repositoryFor(surroundings) : undefined
    if (!repository) return ANY
    // A question that git rejects would fail in the command too, but what is asked here may be out of date by then.
    const text = await repository.ask(question, '', await surroundings.files.resolve('.', true)).catch(() => ANY)
    return { text, isExact }
  })
  return { effects: [], status: 'either', stdout }
}

function given(options: Options, spellings: string): string[] {
  return spellings.split(' ').filter((name) => options.last(name) !== undefined)
}

export const REF_FILTERS = '--merged --no-merged --contains --no-contains --points-at'

/** `git branch` and `git tag` as listings. */
export function listRefs(space: string, options: Options, surroundings: Surroundings): Reading {
  if (!options.hasOnly(`-l -v -r --list --format --sort --no-color --show-current ${REF_FILTERS}`)) return NOTHING
  const { hasSwitched } = surroundings
  if (options.has('--show-current'))
    return hasSwitched ? NOTHING : queryOutput(surroundings, ['branch', '--show-current'])
  const [filter, ...others] = given(options, REF_FILTERS)
  const subject = filter && (options.value(filter) ?? options.operands[0] ?? 'HEAD')
  const patterns = options.operands.slice(filter && !options.value(filter) ? 1 : 0)
  const marker = hasSwitched ? '  ' : '%(if)%(HEAD)%(then)* %(else)  %(end)'
  const details = options.has('-v')
    ? ' %(objectname:short) %(if)%(upstream)%(then)[%(upstream:short): %(upstream:track,nobracket)] %(end)%(subject)'
    : ''
  const format = options.value('--format') ?? `${space === 'refs/tags/' ? '' : marker}%(refname:lstrip=2)${details}`
  const refs = patterns.flatMap((pattern) => [
    space + pattern,
    ...(pattern.endsWith('*') ? [`${space}${pattern}/**`] : []),
  ])
  const question = [
    'for-each-ref',
    `--format=${format}`,
    ...(filter ? [`${filter}=${subject}`] : []),
    ...(refs.length > 0 ? refs : [space]),
  ]
  return format.includes('signature')
    ? NOTHING
    : queryOutput(surroundings, question, others.length === 0 && !hasSwitched)
}

const lsFiles: Reader = {
  programs: ['git ls-files'],
  read({ args }, surroundings) {
    const flags =
      '-z -o -m -d -c -i --others --modified --deleted --cached --ignored --directory --exclude-standard --full-name'
    const options = new Options(args)
    if (!options.hasOnly(flags)) return NOTHING
    return queryOutput(surroundings, ['ls-files', ...given(options, flags), '--', ...options.operands])
  },
}

const status: Reader = {
  programs: ['git status'],
  read({ args }, surroundings) {
    const options = new Options(args)
    const isShort =
      options.hasOnly('-s --short --porcelain') &&
      options.has('-s --short --porcelain') &&
      !options.value('--porcelain')
    const format = options.has('--porcelain') ? '--porcelain' : '--short'
    return isShort
      ? queryOutput(surroundings, ['status', format, '--', ...options.operands])
      : { effects: [], status: 'either' }
  },
}

const diff: Reader = {
  programs: ['git diff'],
  async read({ args, cwd }, surroundings) {
    const options = new Options(args)
    const { operands, operandsBeforeDashes } = options
    const startsWithPath =
      operands[0] !== 'HEAD' && (await surroundings.files.stat(operands[0] ?? '', false)) !== undefined
    const revisions = operandsBeforeDashes ?? (startsWithPath || operands.length === 0 ? 0 : 1)
    const pathspecs = operands.slice(revisions)
    const isStaged = options.has('--cached --staged')
    if (revisions > 1 || (revisions === 1 && operands[0] !== 'HEAD')) return NOTHING
    if (!options.has('--name-only')) {
      const isWhole = options.hasOnly('-p --patch --binary --no-color --full-index')
      const patchOf = {
        cwd,
        pathspecs,
        includesStaged: isStaged || revisions > 0,
        isReversed: options.has('-R'),
        isWhole,
      }
      return { effects: [], status: 'either', stdout: { ...UNKNOWN_OUTPUT, patchOf } }
    }
    // The plumbing does not refresh the index as `git diff` does, so it may list a file that was only touched.
    const plumbing =
      isStaged || revisions > 0 ? ['diff-index', ...(isStaged ? ['--cached'] : []), 'HEAD'] : ['diff-files']
    const filters = options.values('--diff-filter').map((letters) => `--diff-filter=${letters}`)
    return queryOutput(
      surroundings,
      [...plumbing, '--name-only', ...given(options, '-z --relative'), ...filters, '--', ...pathspecs],
      false,
    )
  },
}

const revParse: Reader = {
  programs: ['git rev-parse'],
  async read({ args }, surroundings) {
    if (args.join(' ') === '--abbrev-ref HEAD' && !surroundings.hasSwitched)
      return queryOutput(surroundings, ['rev-parse', '--abbrev-ref', 'HEAD'])
    const repository = args.length === 1 ? await repositoryFor(surroundings) : undefined
    const path = {
      '--show-toplevel': repository?.root,
      '--git-dir': repository?.gitDir,
      '--git-common-dir': repository?.commonDir,
    }[args[0] ?? '']
    return typeof path === 'string' ? { effects: [], status: 'ok', stdout: textStream(`${path}\n`) } : NOTHING
  },
}

const forEachRef: Reader = {
  programs: ['git for-each-ref'],
  read({ args }, surroundings) {
    const options = new Options(args, { valued: '--format --sort --merged --no-merged' })
    const settings = ['--format', '--merged', '--no-merged'].flatMap((name) =>
      options.values(name).map((value) => `${name}=${value}`),
    )
    if (!options.hasOnly('--format --sort --merged --no-merged') || settings.join('').includes('signature'))
      return NOTHING
    return queryOutput(surroundings, ['for-each-ref', ...settings, '--', ...options.operands])
  },
}

export const QUERIES: readonly Reader[] = [lsFiles, status, diff, revParse, forEachRef]
