import { Options } from '../../../shell/options.ts'
import { NO_OUTPUT, recordsOf, UNKNOWN_OUTPUT } from '../../../shell/stream.ts'
import { isKnown } from '../../../shell/unknown.ts'
import { type Status, statusOf } from '../../../shell/world.ts'
import { NOTHING, type Reader, type Reading, type Surroundings } from '../rule.ts'
import { given, queryOutput } from './query.ts'

const ONLY_LOOKS: Reading = { effects: [], status: 'either' }

const lsFiles: Reader = {
  programs: ['git ls-files'],
  read({ args }, surroundings) {
    const flags =
      '-z -o -m -d -c -i --others --modified --deleted --cached --ignored --directory --exclude-standard --full-name'
    const options = new Options(args)
    if (!options.hasOnly(flags)) return ONLY_LOOKS
    return queryOutput(surroundings, ['ls-files', ...given(options, flags), '--', ...options.operands])
  },
}

const status: Reader = {
  programs: ['git status'],
  read({ args }, surroundings) {
    const options = new Options(args)
    const formats = '-s --short --porcelain'
    const isShort = options.hasOnly(formats) && options.has(formats) && !options.value('--porcelain')
    if (!isShort || surroundings.earlier.hasChanged) return ONLY_LOOKS
    return queryOutput(surroundings, ['status', ...given(options, formats), '--', ...options.operands])
  },
}

const diff: Reader = {
  programs: ['git diff', 'git diff-index'],
  async read({ args, cwd }, surroundings) {
    const options = new Options(args, { valued: '--output' })
    const output = options.value('--output')
    if (output !== undefined) return { effects: [{ kind: 'overwrite', path: output, followsLink: true }] }
    const { operands, operandsBeforeDashes } = options
    const [first = ''] = operands
    const startsWithPath = first !== 'HEAD' && (await surroundings.files.stat(first, false)) !== undefined
    const revisions = operandsBeforeDashes ?? (startsWithPath || operands.length === 0 ? 0 : 1)
    const pathspecs = operands.slice(revisions)
    const isStaged = options.has('--cached --staged')
    // Between two commits there is nothing uncommitted.
    if (revisions > 1 || (revisions === 1 && first.includes('..'))) return ONLY_LOOKS
    if (!options.has('--name-only --quiet --exit-code')) {
      const isWhole = options.hasOnly('-p --patch --binary --no-color --full-index')
      const patchOf = {
        cwd,
        pathspecs,
        includesStaged: isStaged || revisions > 0,
        isReversed: options.has('-R'),
        isWhole,
      }
      return { ...ONLY_LOOKS, stdout: { ...UNKNOWN_OUTPUT, patchOf } }
    }
    if (revisions === 1 && first !== 'HEAD') return NOTHING
    if (!options.has('--name-only')) {
      const isPlain = options.hasOnly('--quiet --exit-code --cached --staged')
      const changed = isStaged ? /^[^ ]/ : revisions > 0 ? /^/ : /^.[^ ]/
      return isPlain
        ? { effects: [], status: await isUnchanged(changed, pathspecs, surroundings), stdout: NO_OUTPUT }
        : ONLY_LOOKS
    }
    // The plumbing does not refresh the index as `git diff` does, so it may list a file that was only touched.
    const plumbing =
      isStaged || revisions > 0 ? ['diff-index', ...(isStaged ? ['--cached'] : []), 'HEAD'] : ['diff-files']
    const filters = options.values('--diff-filter').map((letters) => `--diff-filter=${letters}`)
    const question = [...plumbing, '--name-only', ...given(options, '-z --relative'), ...filters, '--', ...pathspecs]
    return queryOutput(surroundings, question, false)
  },
}

/** `changed` matches the lines of a short status that count. */
async function isUnchanged(changed: RegExp, pathspecs: readonly string[], surroundings: Surroundings): Promise<Status> {
  const { stdout = UNKNOWN_OUTPUT } = queryOutput(surroundings, [
    'status',
    '--porcelain',
    '--untracked-files=no',
    '--',
    ...pathspecs,
  ])
  const { text, isExact } = await stdout.read()
  return isExact && isKnown(text) ? statusOf(!recordsOf(text).some((line) => changed.test(line))) : 'either'
}

export const FILE_QUERIES: readonly Reader[] = [lsFiles, status, diff]
