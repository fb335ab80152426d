import { ancestorsOf, child, isWithin } from '../../../paths.ts'
import { Options } from '../../../shell/options.ts'
import { commandLine } from '../../../shell/quote.ts'
import { ANY, NAME } from '../../../shell/unknown.ts'
import type { Effect } from '../../effects.ts'
import type { View } from '../../view.ts'
import { NOTHING, type Rule } from '../rule.ts'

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
