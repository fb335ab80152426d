import { baseName, child, normalize } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { filtered, sedOptions, sedParts } from '../../shell/programs/filters.ts'
import { inputOf } from '../../shell/programs/input.ts'
import { commandLine } from '../../shell/quote.ts'
import { NO_OUTPUT, type Stream, UNKNOWN_OUTPUT } from '../../shell/stream.ts'
import type { Call } from '../../shell/world.ts'
import type { Effect } from '../effects.ts'
import type { View } from '../view.ts'
import { NOTHING, type Reading, type Rule, type Surroundings } from './rule.ts'

/** The shell applies this one itself. */
export const redirectRule: Rule = {
  id: 'files.redirect',
  programs: [],
  loses: 'The content of a file that `>` empties.',
  advice: 'Append with `>>`, or write to a new file.',
  holds: ['echo PORT=3000 > .env', 'sort notes.txt > notes.txt', ': > src/app.ts', 'make 2> notes.txt'],
  passes: [
    'echo PORT=3000 >> .env',
    'make > build.log 2>&1',
    'echo new > README.md',
    'sort notes.txt > sorted && mv sorted notes.txt',
  ],
  read: () => NOTHING,
}

/** What a file keeps safe once `content` is written to it: the files it carries whole, or the changes it is a diff of. */
export async function keptBy(path: string, { copies = [], patchOf }: Stream, files: View): Promise<Effect[]> {
  if (!patchOf?.isWhole) return copies.map((from) => ({ kind: 'copy', from, to: child(path, baseName(from)) }))
  const { cwd, pathspecs, includesStaged } = patchOf
  const to = await files.resolve(path, true)
  return to.startsWith('/dev/') ? [] : [{ kind: 'export-patch', folder: cwd, pathspecs, includesStaged, to }]
}

/** A command that ends in `> path`, made to append, or to go through a new file if it also reads that path. */
export function withoutEmptying(fragment: string, path: string): string | undefined {
  const at = fragment.lastIndexOf('>')
  const [command, target] = [fragment.slice(0, at), fragment.slice(at + 1).trim()]
  if (!/^[^\s|&]+$/.test(target) || /^\s*(?::|true|cat \/dev\/null)?\s*$/.test(command)) return undefined
  return command.includes(path) ? `${command}> ${target}.new && mv ${target}.new ${target}` : `${command}>> ${target}`
}

export const overwriteRule: Rule = {
  id: 'files.overwrite',
  programs: ['tee', 'sponge', 'truncate', 'dd', 'sort', 'sed', 'perl'],
  loses: 'The content of a file that the program writes over, or all of a disk.',
  advice: 'Append, or write to a new file.',
  holds: [
    'echo DEBUG=1 | tee .env',
    'truncate -s 0 notes.txt',
    'dd if=image.iso of=/dev/sda',
    "sed -ni 's/a/b/' notes.txt",
  ],
  passes: [
    'echo DEBUG=1 | tee -a .env',
    'truncate -s +1M notes.txt',
    'dd if=/dev/zero of=blank.img count=1',
    'sort -o notes.txt notes.txt',
  ],
  read: (call, surroundings) => WRITERS[call.program]?.(call, surroundings) ?? NOTHING,
}

export function write(path: string, content: Stream, isAppending = false): Effect[] {
  const appending: Effect = { kind: 'append', path, content }
  return isAppending ? [appending] : [{ kind: 'overwrite', path, followsLink: true }, appending]
}

/** For programs that read all their input before they write. */
function rewrite(path: string, content: Stream, { files }: Surroundings, isAppending = false): Effect[] {
  const isEdit = content.sources?.some((source) => normalize(source) === normalize(files.absolute(path)))
  return isEdit ? [] : write(path, content, isAppending)
}

const DELETES_EVERY_LINE = ['d', '1,$d', '/.*/d', '/^/d']

const WRITERS: Record<string, (call: Call, surroundings: Surroundings) => Reading> = {
  tee({ args, stdin }) {
    const options = new Options(args)
    return {
      effects: options.operands.flatMap((path) => write(path, stdin, options.has('-a --append'))),
      status: 'either',
      stdout: stdin,
      safer: commandLine(['tee', '-a', ...args]),
    }
  },
  sponge({ args, stdin }, surroundings) {
    const options = new Options(args)
    return { effects: options.operands.flatMap((path) => rewrite(path, stdin, surroundings, options.has('-a'))) }
  },
  truncate({ args }) {
    const options = new Options(args, { valued: '-s -r --size --reference' })
    const onlyGrows = /^[+>%]/.test(options.value('-s --size') ?? '')
    return { effects: options.operands.flatMap((path) => write(path, UNKNOWN_OUTPUT, onlyGrows)) }
  },
  dd({ args }) {
    const setting = (name: string): string | undefined =>
      args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1)
    const path = setting('of')
    const isAppending = setting('oflag')?.includes('append') && setting('conv')?.includes('notrunc')
    return {
      effects: path === undefined ? [] : write(path, UNKNOWN_OUTPUT, isAppending || setting('conv')?.includes('excl')),
    }
  },
  sort(call, surroundings) {
    const options = new Options(call.args, { valued: '-o -k -t -S -T --output --key --field-separator' })
    const { world } = surroundings.launcher
    const sorted = filtered(inputOf(call, options.operands, world), (input) => input, world)
    const path = options.value('-o --output')
    if (path === undefined) return { effects: [], status: 'either', stdout: sorted }
    return { effects: rewrite(path, sorted, surroundings), stdout: NO_OUTPUT }
  },
  perl({ args }) {
    const isInPlace = args.some((arg) => /^-[0-9alnpw]*i/.test(arg))
    const paths = args.filter((arg, at) => arg[0] !== '-' && !/^-[0-9ailnpw]*[eE]$/.test(args[at - 1] ?? ''))
    return isInPlace ? { effects: paths.flatMap((path) => write(path, UNKNOWN_OUTPUT, true)) } : NOTHING
  },
  sed({ args }) {
    const options = sedOptions(args.filter((arg) => arg !== ''))
    const { script, paths } = sedParts(options)
    // With `-n`, a script that only substitutes prints nothing back into the file.
    const empties =
      DELETES_EVERY_LINE.includes(script) || (options.has('-n --quiet --silent') && /^s(.).*\1.*\1g?$/.test(script))
    if (empties && !options.value('-i --in-place')) return { effects: paths.flatMap((path) => write(path, NO_OUTPUT)) }
    // An edit loses nothing, but the file is no longer as it was.
    return { effects: paths.flatMap((path) => write(path, UNKNOWN_OUTPUT, true)) }
  },
}
