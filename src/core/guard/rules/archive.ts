import { child } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import type { Effect } from '../effects.ts'
import { NOTHING, type Reader } from './rule.ts'

/** An archive is a copy: `tar czf src.tgz src && rm -rf src` loses nothing. */
export const archiveReader: Reader = {
  programs: ['tar', 'zip'],
  read({ program, args }) {
    const { archive, members, isWhole } = program === 'tar' ? readTar(args) : readZip(args)
    if (archive === undefined || archive === '-') return NOTHING
    const writing: Effect =
      program === 'tar'
        ? { kind: 'overwrite', path: archive, followsLink: true }
        : { kind: 'create', path: archive, as: 'file' }
    const copies = members.map((from, at): Effect => ({ kind: 'copy', from, to: child(archive, String(at)) }))
    return { effects: [writing, ...(isWhole ? copies : [])], isFallible: true }
  },
}

interface Packing {
  archive: string | undefined
  members: readonly string[]
  /** Nothing is filtered out. */
  isWhole: boolean
}

function readTar([first = '', ...rest]: readonly string[]): Packing {
  // In the old style, `tar cfz a.tgz`, the letters come first and their values after.
  const letters = first[0] === '-' ? first : `-${first.replace('f', '')}${first.includes('f') ? 'f' : ''}`
  const options = new Options([letters, ...rest], { valued: '-f -C -X -T -I --file --directory --exclude' })
  const folder = options.value('-C --directory')
  return {
    archive: options.has('-c --create') ? options.value('-f --file') : undefined,
    members: options.operands.map((path) => (folder && path[0] !== '/' ? child(folder, path) : path)),
    isWhole: !options.has('-X -T') && !rest.some((arg) => arg.startsWith('--exclude')),
  }
}

function readZip(args: readonly string[]): Packing {
  const options = new Options(args)
  const [name, ...members] = options.operands
  const archive = name === undefined || name.includes('.') ? name : `${name}.zip`
  return {
    archive,
    members,
    isWhole: options.has('-r --recurse-paths') && !options.has('-x -i -d --exclude --include'),
  }
}
