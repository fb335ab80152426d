import { child } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import type { Effect } from '../effects.ts'
import type { Rule } from './rule.ts'

const READERS: Record<string, (args: readonly string[]) => Effect[]> = {
  tar: readTar,
  zip: readZip,
  unzip: readUnzip,
  gzip: compressing('gz'),
  bzip2: compressing('bz2'),
  xz: compressing('xz'),
}

/** An archive is also a copy, so what it holds may then be deleted. */
export const archiveRule: Rule = {
  id: 'files.archive',
  programs: Object.keys(READERS),
  loses: 'A file that is named as the new archive, or as a member to unpack over it.',
  advice: 'Unpack into an empty folder.',
  holds: ['tar -czf notes.txt src', 'tar -xzf backup.tgz src/app.ts', 'unzip -o config.zip .env'],
  passes: ['tar -czf src.tgz src && rm -rf src', 'tar -xzf backup.tgz -C /tmp src/app.ts', 'unzip config.zip .env'],
  read: ({ program, args }) => ({ effects: READERS[program]?.(args) ?? [], isFallible: true }),
}

function replacing(path: string): Effect {
  return { kind: 'overwrite', path, followsLink: false }
}

function packing(members: readonly string[], archive: string, kind: 'copy' | 'move'): Effect[] {
  return members.map((from, at) => ({ kind, from, to: child(archive, String(at)) }))
}

function readTar([first = '', ...rest]: readonly string[]): Effect[] {
  // In the old style, `tar cfz a.tgz`, the letters come first and their values after.
  const letters = first[0] === '-' ? first : `-${first.replace('f', '')}${first.includes('f') ? 'f' : ''}`
  const args = [letters, ...rest]
  const options = new Options(args, { valued: '-f -C -X -T -I --file --directory --exclude' })
  const folder = options.value('-C --directory')
  const members = options.operands.map((path) => (folder && path[0] !== '/' ? child(folder, path) : path))
  if (options.has('-x --extract')) {
    return options.has('-k -O --keep-old-files --skip-old-files --to-stdout --strip-components')
      ? []
      : members.map(replacing)
  }
  const archive = options.value('-f --file')
  if (!options.has('-c --create') || archive === undefined || archive === '-') return []
  const isWhole = !options.has('-X -T') && !args.some((arg) => arg.startsWith('--exclude'))
  const kept = isWhole ? packing(members, archive, options.has('--remove-files') ? 'move' : 'copy') : []
  return [{ kind: 'overwrite', path: archive, followsLink: true }, ...kept]
}

function readZip(args: readonly string[]): Effect[] {
  const options = new Options(args)
  const [name = '-', ...members] = options.operands
  const archive = name.includes('.') ? name : `${name}.zip`
  const isWhole = name !== '-' && options.has('-r --recurse-paths') && !options.has('-x -i -d --exclude --include')
  return isWhole
    ? [{ kind: 'create', path: archive, as: 'file' }, ...packing(members, archive, options.has('-m') ? 'move' : 'copy')]
    : []
}

function compressing(ending: string): (args: readonly string[]) => Effect[] {
  return (args) => {
    const options = new Options(args)
    const files = options.has('-c -d -l -r -t --stdout --decompress --list --recursive --test') ? [] : options.operands
    return files.map((from) => ({ kind: options.has('-k --keep') ? 'copy' : 'move', from, to: `${from}.${ending}` }))
  }
}

function readUnzip(args: readonly string[]): Effect[] {
  const options = new Options(args, { valued: '-d' })
  const members = options.has('-o') && !options.has('-x -p -l -j') ? options.operands.slice(1) : []
  return members.map((path) => replacing(child(options.value('-d') ?? '.', path)))
}
