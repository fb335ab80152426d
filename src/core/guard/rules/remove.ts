import { expandGlob } from '../../shell/glob.ts'
import { Options } from '../../shell/options.ts'
import { hasWildcard } from '../../shell/pattern.ts'
import type { Effect } from '../effects.ts'
import { NOTHING, type Rule } from './rule.ts'

const GLOBBING_PACKAGES = ['rimraf', 'del', 'del-cli', 'premove']
const DEEP_GLOBS: ReadonlySet<string> = new Set(['globstar'])

export const removeRule: Rule = {
  id: 'files.delete',
  programs: ['rm', 'unlink', 'shred', 'srm', ...GLOBBING_PACKAGES],
  loses: 'Files that exist nowhere else, and the history of a repository among them. `find -delete` counts too.',
  advice: 'Save what is listed first, or name only paths that can be made again.',
  holds: [
    'rm -rf src',
    'rm notes.txt',
    'rm -rf .git',
    'shred -u .env',
    "npx rimraf 'src/**/*.ts'",
    "find . -name '*.txt' -delete",
  ],
  passes: [
    'rm -rf node_modules dist',
    'rm docs/guide.md',
    'rm src',
    'rm -rf /tmp/build-1234',
    "find dist -name '*.map' -delete",
  ],

  async read({ program, args }, { files, launcher }) {
    const options = new Options(args, {
      valued: program === 'shred' ? '-n -s --iterations --size --random-source' : '',
    })
    if (program === 'shred') {
      return { effects: options.operands.map((path): Effect => ({ kind: 'overwrite', path, followsLink: true })) }
    }
    const isPackage = GLOBBING_PACKAGES.includes(program)
    if (isPackage && options.has('-d --dry-run')) return NOTHING
    const isRecursive = isPackage || options.has('-r -R --recursive')
    let paths: string[] = isPackage ? [] : options.operands
    for (const word of isPackage ? options.operands : []) {
      paths = paths.concat(word, hasWildcard(word) ? await expandGlob(word, files, DEEP_GLOBS, launcher.world) : [])
    }
    return {
      effects: paths.map((path): Effect => ({ kind: 'delete', path, isRecursive })),
      status: options.has('-f --force') ? 'ok' : 'either',
    }
  },
}
