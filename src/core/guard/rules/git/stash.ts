import { Options } from '../../../shell/options.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { pathspecsOf } from './discard.ts'
import { queryOutput } from './query.ts'

export const stashRule: Rule = {
  id: 'git.stash',
  programs: ['git stash'],
  loses: 'Stashed changes that were not applied.',
  advice: 'Look at `git stash list` first. `git stash pop` drops a stash only once it is applied.',
  holds: ['git stash drop', 'git stash clear', 'git stash && git reset --hard && git stash drop'],
  passes: ['git stash pop', 'git stash list', 'git stash apply && git stash drop', 'git stash drop stash@{4}'],

  read(call, surroundings) {
    const options = new Options(call.args, { valued: '-m --message' })
    const isNamed = options.operandsBeforeDashes !== 0 && options.operands.length > 0
    const [action, name = '0'] = isNamed ? options.operands : ['push']
    switch (action) {
      case 'push':
      case 'save': {
        if (options.has('-p --patch --pathspec-from-file')) return NOTHING
        // `-a` and `-u` are one setting, so the later wins.
        const takes =
          options.has('-a --all') && options.last('-a --all -u --include-untracked')?.includes('-a')
            ? 'ignored'
            : options.has('-u --include-untracked')
              ? 'untracked'
              : 'tracked'
        const pathspecs = action === 'save' ? [] : pathspecsOf(options, isNamed ? 1 : 0)
        // Git saves nothing at all if one of the paths is not its own.
        const isFallible = pathspecs.length > 0
        return {
          effects: [{ kind: 'stash', pathspecs, takes: options.has('-S --staged') ? 'staged' : takes }],
          isFallible,
        }
      }
      case 'apply':
        return { effects: [{ kind: 'apply-stash', name, isPopped: false }], isFallible: true }
      case 'pop':
        return { effects: [{ kind: 'apply-stash', name, isPopped: true }] }
      case 'branch':
        return { effects: [{ kind: 'apply-stash', name: options.operands[2] ?? '0', isPopped: true }] }
      case 'drop':
      case 'clear':
        return {
          effects: [{ kind: 'drop-stash', name: action === 'drop' ? name : undefined }],
          safer: 'git stash list',
        }
      case 'list':
        return call.args.length === 1 ? queryOutput(surroundings, ['stash', 'list']) : NOTHING
      default:
        return NOTHING
    }
  },
}
