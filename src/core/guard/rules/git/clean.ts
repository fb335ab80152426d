import { Options } from '../../../shell/options.ts'
import { commandLine } from '../../../shell/quote.ts'
import { NOTHING, type Rule } from '../rule.ts'

export const cleanRule: Rule = {
  id: 'git.clean',
  programs: ['git clean'],
  loses: 'Untracked files, and with `-x` ignored ones such as `.env`.',
  advice: 'List them with `git clean -nd` first, and name the paths that should go.',
  holds: ['git clean -f', 'git clean -fdX', 'git stash -u && git clean -fdx'],
  passes: [
    'git clean -nd',
    'git clean -fdx dist',
    'git stash -u && git clean -fd',
    'git clean -fd -e notes.txt',
    'git add -A && git clean -fd',
  ],

  read({ args }) {
    const options = new Options(args, { valued: '-e --exclude' })
    if (options.has('-n --dry-run')) return NOTHING
    const letters = ['d', 'x', 'X'].filter((letter) => options.has(`-${letter}`)).join('')
    const excludes = options.values('-e --exclude').map((pattern) => `--exclude=${pattern}`)
    // A second `-f` takes nested repositories too.
    const flags = [`-n${letters}`, ...(options.count('-f --force') > 1 ? ['-ff'] : []), ...excludes]
    const needsConfig = !options.has('-f --force -i --interactive')
    return {
      effects: [{ kind: 'clean', flags, pathspecs: options.operands, needsConfig }],
      safer: commandLine(['git', 'clean', ...flags, ...options.operands]),
    }
  },
}
