import { Options } from '../../../shell/options.ts'
import { ANY } from '../../../shell/unknown.ts'
import { NOTHING, type Rule } from '../rule.ts'

export const historyRule: Rule = {
  id: 'git.history',
  programs: ['git reflog', 'git gc', 'git prune', 'git filter-branch', 'git filter-repo'],
  loses: 'The reflog and unreachable commits, which are how a reset or a rebase is undone.',
  advice: 'Plain `git gc` expires only old history. Rewrite history in a fresh clone.',
  holds: ['git reflog expire --expire=now --all', 'git filter-repo --force --path secrets --invert-paths'],
  passes: ['git reflog', 'git gc', 'git gc --prune=now', 'git reflog expire --dry-run --expire=now --all'],

  read({ program, args }) {
    const options = new Options(args, { valued: '--expire --expire-unreachable' })
    if (options.has('-n --dry-run --analyze')) return NOTHING
    const isEarly = (spellings: string): boolean =>
      options.values(spellings).some((time) => !/^(?:never|false)$/.test(time))
    switch (program) {
      case 'git reflog': {
        const [action] = options.operands
        const expires =
          action === 'delete' || action === 'drop' || (action === 'expire' && isEarly('--expire --expire-unreachable'))
        return { effects: expires ? [{ kind: 'expire-reflog' }] : [], safer: 'git gc' }
      }
      case 'git gc':
      case 'git prune':
        return {
          effects: program === 'git prune' || isEarly('--prune') ? [{ kind: 'prune-objects' }] : [],
          safer: 'git gc',
        }
      case 'git filter-branch':
        // It keeps the old commits under refs/original, where `-f` writes over those of the last rewrite.
        return {
          effects: options.has('-f --force') ? [{ kind: 'drop-ref', ref: `refs/original/${ANY}`, isForced: true }] : [],
        }
      default:
        // Unforced, it runs only in a fresh clone.
        return {
          effects: options.has('-f --force')
            ? [{ kind: 'destroy', what: 'the original of every commit that is rewritten' }]
            : [],
          safer: 'git clone --no-local . ../rewritten',
        }
    }
  },
}
