import { Options } from '../../../shell/options.ts'
import { commandLine } from '../../../shell/quote.ts'
import type { Effect } from '../../effects.ts'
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
