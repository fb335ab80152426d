import { Options } from '../../../shell/options.ts'
import { isKnown } from '../../../shell/unknown.ts'
import type { Effect } from '../../effects.ts'
import { collisions } from '../collisions.ts'
import { pairsOf } from '../copy.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { pathspecsOf } from './discard.ts'
import { submodulesUnder } from './submodules.ts'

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
      if (options.has('--cached')) return { effects: [{ kind: 'untrack', pathspecs }] }
      if (!isForced || pathspecs.length === 0) return NOTHING
      const submodules = (await submodulesUnder(pathspecs, false, files))
        .filter(isKnown)
        .map((path): Effect => ({ kind: 'delete', path, isRecursive: true }))
      return { effects: [{ kind: 'discard', pathspecs, reach: 'tracked', removesFiles: true }, ...submodules] }
    }
    const effects: Effect[] = []
    for (const { from, to } of await pairsOf(options, files, true)) {
      if (isForced) effects.push(...(await collisions(from, to, { replaces: 'always', followsLink: false }, files)))
      effects.push({ kind: 'move', from, to }, { kind: 'stage', pathspecs: [to], takes: 'untracked' })
    }
    return { effects }
  },
}
