import { child } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import type { Effect } from '../effects.ts'
import type { Rule } from './rule.ts'

const READERS: Record<string, (args: readonly string[]) => Effect[]> = {
  tar: readTar,
  zip: readZip,
  unzip: readUnzip,
  ...compressor('gzip', 'gunzip', 'gz'),
  ...compressor('bzip2', 'bunzip2', 'bz2'),
  ...compressor('xz', 'unxz', 'xz'),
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
  const options = new Options(args, {
    valued: '-f -C -X -T -I -N -g --file --directory --exclude --exclude-from --files-from --transform',
  })
  const folder = options.value('-C --directory')
  const members = options.operands.map((path) => (folder && path[0] !== '/' ? child(folder, path) : path))
  if (options.has('-x --extract --get')) {
    return options.has('-k -O --keep-old-files --skip-old-files --to-stdout --strip-components')
      ? []
      : members.map(replacing)
  }
  const archive = options.value('-f --file')
  if (!options.has('-c --create') || archive === undefined || archive === '-') return []
  const isWhole =
    !options.has('-X -T -N -g --files-from --no-recursion --newer --newer-mtime --after-date --listed-incremental') &&
    !args.some((arg) => arg.startsWith('--exclude'))
  const kept = isWhole ? packing(members, archive, options.has('--remove-files') ? 'move' : 'copy') : []
  return [{ kind: 'overwrite', path: archive, followsLink: true }, ...kept]
}

function readZip(args: readonly string[]): Effect[] {
  const options = new Options(args, { valued: '-P -b -n' })
  const [name = '-', ...members] = options.operands
  const archive = name.includes('.') ? name : `${name}.zip`
  const isWhole = name !== '-' && options.has('-r --recurse-paths') && !options.has('-x -i -d -t --exclude --include')
  return isWhole
    ? [{ kind: 'create', path: archive, as: 'file' }, ...packing(members, archive, options.has('-m') ? 'move' : 'copy')]
    : []
}

function compressor(packer: string, unpacker: string, ending: string): typeof READERS {
  const read = (args: readonly string[]): Effect[] => {
    const options = new Options(args, { valued: '-S -T --suffix --threads' })
    const files = options.has('-c -l -r -t --stdout --list --recursive --test') ? [] : options.operands
    if (!options.has('-d --decompress'))
      return files.map((from) => ({ kind: options.has('-k --keep') ? 'copy' : 'move', from, to: `${from}.${ending}` }))
    // Unforced, it refuses to unpack over a file.
    const packed = options.has('-f --force') ? files.filter((path) => path.endsWith(`.${ending}`)) : []
    return packed.map((path) => replacing(path.slice(0, -ending.length - 1)))
  }
  return { [packer]: read, [unpacker]: (args) => read(['-d', ...args]) }
}

function readUnzip(args: readonly string[]): Effect[] {
  const options = new Options(args, { valued: '-d -P' })
  const members = options.has('-o') && !options.has('-x -p -l -j -c -t -v') ? options.operands.slice(1) : []
  return members.map((path) => replacing(child(options.value('-d') ?? '.', path)))
}
