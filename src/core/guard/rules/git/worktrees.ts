import { ancestorsOf, child, isWithin } from '../../../paths.ts'
import { Options } from '../../../shell/options.ts'
import { commandLine } from '../../../shell/quote.ts'
import { ANY, NAME } from '../../../shell/unknown.ts'
import type { Effect } from '../../effects.ts'
import type { View } from '../../view.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { newRepository } from './save.ts'

export const worktreeRule: Rule = {
  id: 'git.worktree',
  programs: ['git worktree'],
  loses: "A worktree's uncommitted changes. Its ignored files, such as `.env`, go even without `--force`.",
  advice: 'Commit or stash inside the worktree first, and leave out `--force`.',
  holds: ['git worktree remove --force ../review'],
  passes: [
    'git worktree remove ../review',
    'git worktree prune',
    'git worktree add ../new && git worktree remove --force ../new',
  ],

  async read({ args }, { files }) {
    const options = new Options(args, { valued: '-b -B --reason' })
    const [action, path, start = 'HEAD'] = options.operands
    if (path === undefined) return NOTHING
    if (action === 'remove') {
      const safer = commandLine(['git', '-C', path, 'status'])
      return { effects: [{ kind: 'remove-worktree', name: path, isForced: options.has('-f --force') }], safer }
    }
    if (action !== 'add') return NOTHING
    const branch = options.value('-b -B')
    const branching: Effect[] = branch
      ? [{ kind: 'set-ref', ref: `refs/heads/${branch}`, to: start, isForced: options.has('-B') }]
      : []
    return { effects: [...branching, ...(await newRepository(path, files))], isFallible: true }
  },
}

export const submoduleRule: Rule = {
  id: 'git.submodule',
  programs: ['git submodule'],
  loses: 'Uncommitted changes inside a submodule.',
  advice: 'Commit or stash inside the submodule first, and leave out `--force`.',
  holds: ['git submodule deinit -f --all', 'git submodule update --force', 'git submodule foreach git reset --hard'],
  passes: ['git submodule update --init --recursive', 'git submodule foreach git status', 'git submodule deinit --all'],

  async read(call, { files, launcher }) {
    const [action, ...args] = new Options(call.args, { stopsAtOperand: true }).operands
    const options = new Options(args, { valued: '-j --jobs --depth', stopsAtOperand: action === 'foreach' })
    if (action !== 'foreach' && !options.has('-f --force')) return NOTHING
    const folders = await submodulesUnder(
      action === 'foreach' ? [] : options.operands,
      options.has('--recursive'),
      files,
    )
    if (action === 'foreach') {
      const script = options.operands.length === 1 ? (options.operands[0] as string) : commandLine(options.operands)
      for (const cwd of folders) await launcher.runScript(script, { ...call, cwd }, ['sh'])
      return NOTHING
    }
    const effects = folders.flatMap((path): Effect[] => {
      if (action === 'deinit') return [{ kind: 'delete', path, isRecursive: true }]
      return action === 'update' ? [{ kind: 'discard', pathspecs: [], reach: 'tracked', folder: path }] : []
    })
    return { effects, safer: 'git submodule foreach git status' }
  },
}

/** The checked-out submodules of the repository around the working folder: those under the paths, or all for none. */
export async function submodulesUnder(paths: readonly string[], isRecursive: boolean, files: View): Promise<string[]> {
  const named = await Promise.all(paths.map((path) => files.resolve(path, true)))
  const isNamed = (folder: string): boolean => named.length === 0 || named.some((path) => isWithin(folder, path))
  const cwd = await files.resolve('.', true)
  for (const root of ancestorsOf(cwd)) {
    const marker = await files.stat(child(root, '.git'), false)
    if (marker?.kind === 'unknown') return [child(cwd, NAME)]
    if (marker) return (await submodulesIn(root, files, isRecursive)).filter(isNamed)
  }
  return []
}

async function submodulesIn(root: string, files: View, isRecursive: boolean): Promise<string[]> {
  const text = (await files.stat(child(root, '.gitmodules'), true)) ? await files.read(child(root, '.gitmodules')) : ''
  const folders: string[] = text === ANY ? [ANY] : []
  for (const [, path = ''] of text.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)) {
    const folder = await files.resolve(child(root, path), false)
    if (folder === root || !isWithin(folder, root) || !(await files.stat(child(folder, '.git'), false))) continue
    folders.push(folder, ...(isRecursive ? await submodulesIn(folder, files, true) : []))
  }
  return folders
}
