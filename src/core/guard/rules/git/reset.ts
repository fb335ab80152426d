import { Options } from '../../../shell/options.ts'
import type { Effect } from '../../effects.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { discarding, STASH_FIRST } from './discard.ts'

export const resetRule: Rule = {
  id: 'git.reset',
  programs: ['git reset', 'git read-tree'],
  loses: 'Uncommitted changes, and commits that only the current branch has.',
  advice: 'Stash or commit first. `git reflog` can find a commit again, but not an uncommitted change.',
  holds: [
    'git reset --hard',
    'git add -A && git reset --merge',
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
    const source = options.operandsBeforeDashes === 0 ? undefined : options.operands[0]
    const discard = (reach: 'tracked' | 'staged'): Promise<Effect[]> =>
      discarding({ pathspecs: [], reach, source }, options, surroundings)
    if (program === 'git read-tree') {
      const isHard = options.has('--reset') && options.has('-u') && !options.has('-n --dry-run')
      return isHard ? { effects: await discard('tracked'), safer: STASH_FIRST } : NOTHING
    }
    const keepsContent = !options.has('--hard --keep --merge')
    const moves: Effect[] = source ? [{ kind: 'set-ref', ref: 'HEAD', to: source, isForced: true, keepsContent }] : []
    if (options.has('--hard --merge')) {
      return {
        effects: [...(await discard(options.has('--hard') ? 'tracked' : 'staged')), ...moves],
        safer: STASH_FIRST,
      }
    }
    if (options.has('--keep --soft')) return { effects: moves }
    const namesPaths = options.operands.length > 1 || options.operandsBeforeDashes === 0
    return {
      effects: [{ kind: 'unstage', pathspecs: namesPaths ? options.operands : [] }, ...(namesPaths ? [] : moves)],
    }
  },
}
