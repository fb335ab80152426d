import { Options } from '../options.ts'
import { escapePattern } from '../pattern.ts'
import type { Call, Launcher, Result } from '../world.ts'
import { find } from './find.ts'

/** Read as the `find` that lists the same files, and those that git ignores too. */
export function fd(call: Call, launcher: Launcher): Promise<Result> {
  const execAt = call.args.findIndex((arg) => /^(?:-[xX]|--exec|--exec-batch)$/.test(arg))
  const own = execAt < 0 ? call.args : call.args.slice(0, execAt)
  const options = new Options(own, { valued: '-e -t -d -E -S --extension --type --max-depth --exclude --size' })
  const [pattern = '', ...starts] = options.operands
  const extensions = options.values('-e --extension').flatMap((ending) => ['-o', '-name', `*.${escapePattern(ending)}`])
  const isPlain = /^[\w-]*$/.test(pattern)
  const type = options.value('-t --type')?.[0]
  const command = execAt < 0 ? [] : call.args.slice(execAt + 1).filter((word) => word !== ';')
  const args = [
    ...(starts.length > 0 ? starts : ['.']),
    ...['-mindepth', '1'],
    ...(options.has('-H -u --hidden') ? [] : ['-name', '.*', '-prune', '-o']),
    ...(type && 'fdl'.includes(type) ? ['-type', type] : []),
    ...(extensions.length > 0 ? ['(', ...extensions.slice(1), ')'] : []),
    ...(options.has('-g --glob') ? ['-iname', pattern] : isPlain ? ['-iname', `*${pattern}*`] : []),
    ...(options.has('-g --glob') || isPlain ? [] : ['-regextype', 'posix-extended', '-iregex', wholePath(pattern)]),
    ...(execAt < 0 ? [options.has('-0 --print0') ? '-print0' : '-print'] : ['-exec', ...command]),
    ...(execAt < 0 ? [] : command.some((word) => word.includes('{}')) ? [';'] : ['{}', '+']),
  ]
  return find({ ...call, args }, launcher)
}

function wholePath(pattern: string): string {
  const start = pattern[0] === '^' ? `.*/${pattern.slice(1)}` : `.*(${pattern})`
  return pattern.endsWith('$') ? start : `${start}[^/]*`
}
