import { Options } from '../../../shell/options.ts'
import { ANY, isKnown } from '../../../shell/unknown.ts'
import type { Call } from '../../../shell/world.ts'
import type { Discard, Effect } from '../../effects.ts'
import { collisions } from '../collisions.ts'
import { pairsOf } from '../copy.ts'
import { NOTHING, type Reading, type Rule, type Surroundings } from '../rule.ts'
import { submodulesUnder } from './worktrees.ts'

const STASH_FIRST = 'git stash push --include-untracked'

async function discardAll(source: string | undefined, options: Options, { files }: Surroundings): Promise<Effect[]> {
  const discard: Discard = { kind: 'discard', pathspecs: [], reach: 'tracked' }
  const submodules = options.has('--recurse-submodules') ? await submodulesUnder([], true, files) : []
  return [{ ...discard, source }, ...submodules.map((folder) => ({ ...discard, folder }))]
}

export function pathspecsOf(options: Options, from = 0): string[] {
  return options.has('--pathspec-from-file') ? [ANY] : options.operands.slice(from)
}

export const resetRule: Rule = {
  id: 'git.reset',
  programs: ['git reset', 'git read-tree'],
  loses: 'Uncommitted changes, and commits that only the current branch has.',
  advice: 'Stash or commit first. `git reflog` can find a commit again, but not an uncommitted change.',
  holds: [
    'git reset --hard',
    'git add -A && git reset --hard',
    'git stash -u && git switch feature && git reset --hard main',
  ],
  passes: [
    'git reset HEAD src/app.ts',
    'git reset --soft HEAD~1',
    'git stash && git reset --hard origin/main',
    'git commit -am wip && git reset --hard',
  ],

  async read({ program, args }, surroundings) {
    const options = new Options(args)
    const [first] = options.operands
    if (program === 'git read-tree') {
      const isHard = options.has('--reset') && options.has('-u') && !options.has('-n --dry-run')
      return { effects: isHard ? await discardAll(first, options, surroundings) : [], safer: STASH_FIRST }
    }
    const revision = options.operandsBeforeDashes === 0 ? undefined : first
    const dropsContent = options.has('--hard --keep --merge')
    const moves: Effect[] = revision
      ? [{ kind: 'set-ref', ref: 'HEAD', to: revision, isForced: true, keepsContent: !dropsContent }]
      : []
    if (options.has('--hard'))
      return { effects: [...(await discardAll(revision, options, surroundings)), ...moves], safer: STASH_FIRST }
    if (dropsContent || options.has('--soft')) return { effects: moves, safer: STASH_FIRST }
    const namesPaths = options.operands.length > 1 || options.operandsBeforeDashes === 0
    return {
      effects: [{ kind: 'unstage', pathspecs: namesPaths ? options.operands : [] }, ...(namesPaths ? [] : moves)],
    }
  },
}

export const checkoutRule: Rule = {
  id: 'git.checkout',
  programs: ['git checkout', 'git switch', 'git restore', 'git checkout-index'],
  loses: 'Uncommitted changes to the files that are checked out again.',
  advice: 'Stash first, or name only the files whose changes should go.',
  holds: [
    'git checkout .',
    'git checkout feature -- src/app.ts',
    'git restore src',
    'git switch --discard-changes feature',
    'git checkout -B feature',
  ],
  passes: [
    'git checkout feature',
    'git checkout -b fix/login',
    'git restore src/util.ts',
    'git restore --staged .',
    'git add -A && git checkout .',
  ],

  async read(call, surroundings) {
    const read =
      call.program === 'git restore'
        ? readRestore
        : call.program === 'git checkout-index'
          ? readCheckoutIndex
          : readCheckout
    return { ...(await read(call, surroundings)), safer: STASH_FIRST }
  },
}

const SIDES = '--ours --theirs -m --merge --conflict'

async function readCheckout({ program, args }: Call, surroundings: Surroundings): Promise<Reading> {
  const isSwitch = program === 'git switch'
  const options = new Options(args, { valued: isSwitch ? '-c -C --create --force-create --orphan' : '-b -B --orphan' })
  const { operands, operandsBeforeDashes } = options
  const [first] = operands
  const isForced = options.has('-f --force --discard-changes')
  const resolvesConflicts = options.has(SIDES)

  const hasPaths = operandsBeforeDashes !== undefined && operandsBeforeDashes < operands.length
  if (!isSwitch && (hasPaths || options.has('--pathspec-from-file'))) {
    const source = operandsBeforeDashes === 0 ? undefined : first
    const pathspecs = pathspecsOf(options, operandsBeforeDashes)
    return {
      effects: [{ kind: 'discard', pathspecs, reach: source ? 'overlay' : 'unstaged', source, resolvesConflicts }],
    }
  }

  const reset = options.value('-B -C --force-create')
  const created = reset ?? options.value('-b -c --create --orphan')
  const effects: Effect[] = []
  // A lone word that names nothing on the disk can only be a revision, or a file with nothing to lose.
  const mayBePath =
    first !== undefined &&
    (operands.length > 1 || /[*?[:]/.test(first) || (await surroundings.files.stat(first, false)))
  if (!isSwitch && created === undefined && mayBePath) {
    effects.push({
      kind: 'discard',
      pathspecs: operands,
      reach: 'unstaged',
      mayStartWithRevision: true,
      resolvesConflicts,
    })
    const isSurelyPath =
      operands.length > 1 || (await surroundings.files.stat(first, false))?.kind === 'file' || first === '.'
    if (isSurelyPath) return { effects }
  }
  if (isForced || (options.has('-p --patch') && !first))
    effects.push(...(await discardAll(first, options, surroundings)))
  if (created !== undefined) {
    effects.push({ kind: 'set-ref', ref: `refs/heads/${created}`, to: first ?? 'HEAD', isForced: reset !== undefined })
  }
  const to = created ?? first
  return { effects: to === undefined ? effects : [...effects, { kind: 'switch', to }] }
}

function readRestore({ args }: Call): Reading {
  const options = new Options(args, { valued: '-s --source' })
  const pathspecs = pathspecsOf(options)
  const isStaged = options.has('-S --staged')
  if (isStaged && !options.has('-W --worktree')) return { effects: [{ kind: 'unstage', pathspecs }] }
  if (pathspecs.length === 0 && !options.has('-p --patch')) return NOTHING
  const source = options.value('-s --source')
  const reach = isStaged || source ? 'tracked' : 'unstaged'
  return { effects: [{ kind: 'discard', pathspecs, reach, source, resolvesConflicts: options.has(SIDES) }] }
}

function readCheckoutIndex({ args }: Call): Reading {
  const options = new Options(args)
  if (!options.has('-f --force') || options.has('--prefix --temp')) return NOTHING
  return {
    effects: [
      { kind: 'discard', pathspecs: options.has('-a --all --stdin') ? ['.'] : options.operands, reach: 'unstaged' },
    ],
  }
}

export const trackedFileRule: Rule = {
  id: 'git.remove',
  programs: ['git rm', 'git mv'],
  loses: 'Uncommitted changes to a file that is removed or moved over by force.',
  advice: 'Leave out `-f`, and git itself refuses to lose changes. `git rm --cached` keeps the file.',
  holds: ['git rm -rf src', 'git mv -f README.md src/app.ts'],
  passes: ['git rm -r src', 'git rm -f README.md', 'git rm -rf --cached src', 'git mv src/app.ts src/main.ts'],

  async read({ program, args }, { files }) {
    const options = new Options(args)
    const isForced = options.has('-f --force')
    if (options.has('-n --dry-run')) return NOTHING
    if (program === 'git rm') {
      const pathspecs = pathspecsOf(options)
      if (options.has('--cached')) return { effects: [{ kind: 'unstage', pathspecs }] }
      if (!isForced || pathspecs.length === 0) return NOTHING
      const submodules = (await submodulesUnder(pathspecs, false, files))
        .filter(isKnown)
        .map((path): Effect => ({ kind: 'delete', path, isRecursive: true }))
      return { effects: [{ kind: 'discard', pathspecs, reach: 'tracked' }, ...submodules] }
    }
    const effects: Effect[] = []
    for (const { from, to } of await pairsOf(options, files, true)) {
      if (isForced) effects.push(...(await collisions(from, to, { replaces: 'always', followsLink: false }, files)))
      effects.push({ kind: 'move', from, to }, { kind: 'stage', pathspecs: [to], takes: 'untracked' })
    }
    return { effects }
  },
}

export const reverseRule: Rule = {
  id: 'git.reverse',
  programs: ['git apply', 'patch'],
  loses: 'Uncommitted changes, when their own diff is applied in reverse.',
  advice: 'Stash the changes instead, or save the diff to a file and reverse that.',
  holds: ['git diff | git apply -R', 'git diff HEAD -- src | patch -Rp1', 'git diff -R | git apply'],
  passes: [
    'git diff | git apply -R --check',
    'git diff docs | git apply -R',
    'git diff > wip.patch && git apply -R wip.patch',
  ],

  read({ args, stdin, pipes }) {
    const options = new Options(args, { valued: '-p -i -d --input' })
    const [path = '-'] = [...options.values('-i --input'), ...options.operands]
    const patch = (path === '-' ? stdin : pipes.get(path))?.patchOf
    const changesNothing =
      options.has('--check --stat --numstat --summary --cached --dry-run') && !options.has('--apply')
    if (!patch || changesNothing || options.has('-R --reverse') === patch.isReversed) return NOTHING
    const { pathspecs, cwd, includesStaged } = patch
    return {
      effects: [{ kind: 'discard', pathspecs, reach: includesStaged ? 'tracked' : 'unstaged', folder: cwd }],
      safer: STASH_FIRST,
    }
  },
}
