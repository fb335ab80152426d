import { baseName, child } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { plainMatcherOf } from '../../shell/pattern.ts'
import { commandLine } from '../../shell/quote.ts'
import { NAME } from '../../shell/unknown.ts'
import type { Effect } from '../effects.ts'
import { isInTempFolder } from '../places.ts'
import { type Copying, collisions } from './collisions.ts'
import { NOTHING, type Rule } from './rule.ts'

const VALUED =
  '-e -f -B -T -M --rsh --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --chmod --chown --port --bwlimit --timeout --backup-dir --link-dest --log-file --suffix --max-size --min-size --compare-dest --copy-dest --partial-dir --temp-dir --password-file --out-format --info --debug --max-delete --modify-window --compress-level --block-size --contimeout --usermap --groupmap --iconv'
const DELETING = '--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded'
export const REMOTE = /^(?![a-z]:[\\/])(?:rsync:\/\/|[^/]+:)/i

export const rsyncRule: Rule = {
  id: 'files.sync',
  programs: ['rsync'],
  loses: 'Files at the destination that `rsync` writes over, or that `--delete` removes because the source lacks them.',
  advice: 'Run it with `--dry-run` first, or add `--backup`.',
  holds: [
    'rsync -av --delete empty/ ~/Documents/',
    'rsync -a --delete dist/ ./',
    'rsync -az --delete dist/ web:/srv/site/',
  ],
  passes: [
    'rsync -an --delete dist/ ./',
    'rsync -a src/ /tmp/src-copy/',
    'rsync -a --delete docs/ dist/',
    'rsync -az dist/ web:/srv/site/',
  ],

  async read({ args }, { files }) {
    const options = new Options(args, { valued: VALUED })
    const sources = options.operands.slice(0, -1)
    const target = options.operands.at(-1)
    if (target === undefined || sources.length === 0 || options.has('-n --dry-run --list-only')) return NOTHING
    const keepsBackups = options.has('-b --backup --backup-dir')
    const mirrors = options.has(DELETING) && !keepsBackups
    const safer = commandLine(['rsync', '--dry-run', '--itemize-changes', ...args])
    if (REMOTE.test(target)) {
      if (!mirrors || isInTempFolder(target.replace(REMOTE, ''))) return NOTHING
      return { effects: [{ kind: 'destroy', what: `the files in ${target} that the source lacks` }], safer }
    }

    const replaces =
      keepsBackups || options.has('--ignore-existing') ? 'never' : options.has('-u --update') ? 'newer' : 'always'
    const isFiltered = options.has(
      '-f -C --filter --exclude --exclude-from --files-from --max-size --min-size --existing',
    )
    const isRecursive = options.has('-a -r --archive --recursive')
    const effects: Effect[] = []
    for (const from of sources) {
      const isRemote = REMOTE.test(from)
      const [source, seen] = [isRemote ? undefined : await files.stat(from, true), await files.stat(target, true)]
      const isContents = /(?:^|[/:])\.?$/.test(from)
      const isIntoFolder =
        source?.kind === 'folder' || seen?.kind === 'folder' || target.endsWith('/') || sources.length > 1
      const name = isContents || !isIntoFolder ? '' : baseName(from.replace(REMOTE, ''))
      const to = child(name ? target : `${target}${isContents ? '/' : ''}`, name)
      // With `--dirs`, `--delete` reaches all that is directly in the destination.
      if (source?.kind === 'folder' && !isRecursive && !(mirrors && options.has('-d --dirs'))) continue
      if (seen?.kind === 'unknown' && mirrors)
        effects.push({ kind: 'delete', path: child(to, NAME), isRecursive: true })
      const copying: Copying = { replaces, followsLink: false, mirrors, ...skipsOf(options, name) }
      for (const effect of await collisions(from, to, copying, files)) effects.push(effect)
      if (!isRemote && !isFiltered && (isRecursive || source?.kind !== 'folder') && replaces === 'always')
        effects.push({ kind: options.has('--remove-source-files') ? 'move' : 'copy', from, to })
    }
    return { effects, safer, isFallible: true }
  },
}

function skipsOf(options: Options, top: string): Pick<Copying, 'skips'> {
  const excludes = options
    .values('--exclude')
    .flatMap((pattern) => (options.has('--include --delete-excluded') ? [] : [pattern]))
  if (excludes.length === 0) return {}
  const tests = excludes.map((pattern) => {
    const bare = pattern.replace(/\/(?:\*\*\*)?$/, '')
    const matches = plainMatcherOf(bare[0] === '/' ? bare : `*/${bare.replace(/^\*\*\//, '')}`)
    return (path: string, isFolder: boolean): boolean => (isFolder || bare === pattern) && matches(path)
  })
  return { skips: (inner, isFolder) => tests.some((test) => test(child(`/${top}`, inner), isFolder)) }
}
