import { baseName, child, parentOf } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { commandLine } from '../../shell/quote.ts'
import { NO_OUTPUT } from '../../shell/stream.ts'
import { ANY, isKnown, NAME } from '../../shell/unknown.ts'
import { allOf, type Status } from '../../shell/world.ts'
import type { Effect } from '../effects.ts'
import type { View } from '../view.ts'
import { type Copying, collisions } from './collisions.ts'
import { NOTHING, type Rule } from './rule.ts'

const INTO = '-t --target --target-directory'
const VALUED = `${INTO} -S --suffix --no-preserve --sparse`

export const copyRule: Rule = {
  id: 'files.replace',
  programs: ['cp', 'mv', 'install'],
  loses: 'A file that is already where another is copied or moved to.',
  advice: 'Add `-n` to keep what is there, or `-b` to keep a backup of it.',
  holds: [
    'cp .env.example .env',
    'mv README.md notes.txt',
    'mv notes.txt /dev/null',
    'mv notes.txt dist/ && rm -rf dist',
  ],
  passes: [
    'cp -n .env.example .env',
    'mv notes.txt docs/',
    'cp .env .env.bak && cp .env.example .env',
    'cp -r src /tmp/src-copy',
  ],

  async read({ program, executable, args, stdin }, { files, inspection, launcher }) {
    const options = new Options(args, {
      valued: program === 'install' ? `${VALUED} -m -o -g --mode --owner --group` : VALUED,
    })
    if (program === 'install' && options.has('-d --directory')) return NOTHING
    const isMove = program === 'mv'
    const isRecursive = isMove || options.has('-r -R -a --recursive --archive')
    const clobbering = options.last(`-n -i --no-clobber --interactive${isMove ? ' -f --force' : ''}`) ?? '-f'
    // With nobody at the terminal, the question of `-i` is answered no.
    const keeps =
      clobbering.includes('-n') ||
      (clobbering.includes('-i') && stdin === NO_OUTPUT) ||
      options.value('--update')?.startsWith('none')
    const isUpdating = options.has('-u --update') && options.value('--update') !== 'all'
    const replaces = keeps || backsUp(options) ? 'never' : isUpdating ? 'newer' : 'always'
    const copying: Copying = { replaces, followsLink: program === 'cp' && !options.has('--remove-destination') }

    const slashMeansContents =
      executable?.endsWith('cp') && !executable.endsWith('gcp') && inspection?.places.whereabouts.platform === 'macos'

    const effects: Effect[] = []
    const statuses: Status[] = []
    for (const { from, to } of await pairsOf(options, files, true, slashMeansContents)) {
      const [source, target] = [await files.stat(from, !isRecursive), await files.stat(to, false)]
      const isBlocked = source?.kind === 'folder' && (!isRecursive || (isMove && (await files.list(to))?.length))
      const canArrive = await files.test(
        parentOf(await files.resolve(to, false)),
        true,
        ({ kind }) => kind === 'folder',
      )
      statuses.push(isBlocked ? 'failed' : canArrive, await files.test(from, false, () => true))
      const isItself = isKnown(from + to) && (await files.resolve(from, true)) === (await files.resolve(to, true))
      // Whether `cp -R a/ .` copies `a` onto itself depends on the system, which only a second reading sees.
      if (isItself && !inspection && from.endsWith('/')) launcher.world.meetUnknownCode()
      if (isBlocked || isItself) continue
      for (const effect of await collisions(from, to, copying, files)) effects.push(effect)
      const arrives =
        canArrive !== 'failed' &&
        !(program === 'cp' && options.has('-s -l --symbolic-link --link')) &&
        !(target && replaces !== 'always' && !backsUp(options))
      if (arrives)
        effects.push({ kind: isMove ? 'move' : 'copy', from: isMove ? from.replace(/(?<=.)\/+$/, '') : from, to })
    }
    const status = allOf(statuses)
    return {
      effects,
      status: status === 'failed' ? 'either' : status,
      isFallible: status !== 'ok',
      safer:
        program === 'install'
          ? undefined
          : commandLine([program, '-n', ...args.filter((arg) => !/^-[fi]$|^--force$/.test(arg))]),
    }
  },
}

export const linkRule: Rule = {
  id: 'files.link',
  programs: ['ln'],
  loses: 'A file that `ln -f` replaces with a link.',
  advice: 'Leave out `-f`, or add `-b` to keep a backup.',
  holds: ['ln -sf .env.example .env', 'ln -s ~/Documents papers && rm -rf papers/'],
  passes: ['ln -s .env.example .env', 'ln -sf README.md index.md', 'ln -s ~/Documents papers && rm -rf papers'],

  async read({ args }, { files }) {
    const options = new Options(args, { valued: VALUED })
    if (options.operands.length === 1 && !options.has(INTO)) options.operands.push('.')
    const effects: Effect[] = []
    for (const { from, to } of await pairsOf(options, files, !options.has('-n -h --no-dereference'))) {
      const isForced = options.has('-f --force') && !backsUp(options)
      if (isForced) effects.push({ kind: 'overwrite', path: to, followsLink: false })
      else if (await files.stat(to, false)) continue
      // A hard link is no copy either: writing through it changes the original.
      const linkTarget = options.has('-s --symbolic') && !options.has('-r --relative') ? from : files.absolute(from)
      effects.push({ kind: 'create', path: to, as: 'link', linkTarget })
    }
    return { effects, status: 'either', safer: commandLine(['ln', '-b', ...args]) }
  },
}

function backsUp(options: Options): boolean {
  return options.has('-b --backup') && !['none', 'off'].includes(options.value('--backup') ?? '')
}

/**
 * Where each source lands: at the last operand, or inside it when that is a folder. BSD's `cp -R a/ b` copies what is
 * in `a`, where GNU's makes `b/a`.
 */
export async function pairsOf(
  options: Options,
  files: View,
  followsTarget: boolean,
  slashMeansContents = false,
): Promise<{ from: string; to: string }[]> {
  const folder = options.value(INTO)
  const { operands } = options
  // One unknown word may be several.
  const words = folder === undefined && operands.length === 1 && operands[0] === ANY ? [ANY, ANY] : operands
  const sources = folder === undefined ? words.slice(0, -1) : words
  const target = folder ?? words.at(-1) ?? ''
  if (target === '') return []
  const seen = await files.stat(target, followsTarget)
  const isSpelledAsFolder = sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target)
  const isFolder =
    folder !== undefined || (!options.has('-T --no-target-directory') && (seen?.kind === 'folder' || isSpelledAsFolder))
  // `cp -r a b/` makes `b` itself when there is none.
  const becomesTarget =
    !seen && sources.length === 1 && (await files.stat(sources[0] as string, true))?.kind === 'folder'
  return sources
    .filter((from) => from !== '')
    .map((from) => {
      const name = options.has('--parents') ? from : baseName(from).replaceAll(ANY, NAME)
      const isContents = slashMeansContents && from.endsWith('/')
      return { from, to: isFolder && !becomesTarget && !isContents ? child(target, name) : target }
    })
}
