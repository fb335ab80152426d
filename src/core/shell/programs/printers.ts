// Programs whose output follows from their arguments alone.

import { LIMITS } from '../../limits.ts'
import { baseName } from '../../paths.ts'
import { Options } from '../options.ts'
import { decodeEscapes, quote } from '../quote.ts'
import { asLines, lazyStream, NO_OUTPUT, textStream } from '../stream.ts'
import { ANY, FRESH, isKnown, NAME } from '../unknown.ts'
import { type Call, type Program, printing, type Status } from '../world.ts'

function printer(text: (call: Call) => string, status: Status = 'ok'): Program {
  return (call) =>
    printing(
      call,
      lazyStream(async () => text(call)),
      status,
    )
}

const silent =
  (status: Status): Program =>
  (call) =>
    printing(call, NO_OUTPUT, status)
const someName = printer(() => `${NAME}\n`, 'either')

export const PRINTERS: Record<string, Program> = {
  true: silent('ok'),
  ':': silent('ok'),
  false: silent('failed'),
  sleep: silent('ok'),
  echo: printer(({ args }) => echoed(args)),
  printf: printer(({ args }) => formatted(args)),
  pwd: printer(({ cwd }) => `${cwd}\n`),
  basename: printer(({ args }) => baseNames(args)),
  dirname: printer(({ args }) => asLines(new Options(args).operands.map(folderName))),
  which: printer(({ args }) => asLines(new Options(args).operands.map((name) => `/usr/bin/${name}`)), 'either'),
  seq: printer(({ args }) => sequence(args)),
  date: printer(({ args }) => `${dateFor(args)}\n`),
  uuidgen: printer(() => `${FRESH}\n`),
  whoami: (call, { world }) =>
    printing(
      call,
      lazyStream(async () => `${(await world.variable('USER', call)) ?? NAME}\n`),
    ),
  id: someName,
  hostname: someName,
  uname: someName,
  nproc: someName,
  wc: someName,
  yes: (call) => printing(call, textStream(ANY)),
}

function echoed(args: readonly string[]): string {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg))
  const flags = args.slice(0, firstWord < 0 ? args.length : firstWord)
  const text = args.slice(flags.length).join(' ')
  return (flags.join('').includes('e') ? decodeEscapes(text) : text) + (flags.join('').includes('n') ? '' : '\n')
}

export function formatted(words: readonly string[]): string {
  const [format = '', ...args] = words[0] === '--' ? words.slice(1) : words
  let text = ''
  let used = 0
  do {
    const usedBefore = used
    text += decodeEscapes(format).replace(/%(?:%|([-+ #\d.*]*)([a-zA-Z]))/g, (_, width, conversion) => {
      if (!conversion) return '%'
      const arg = args[used++] ?? ''
      if (width) return /[di]/.test(conversion) ? NAME : ANY
      return conversion === 'q' ? quote(arg) : conversion === 'b' ? decodeEscapes(arg) : arg
    })
    if (text.length > LIMITS.valueCharacters) return ANY
    if (used === usedBefore) break
  } while (used < args.length)
  return text
}

function baseNames(args: readonly string[]): string {
  const options = new Options(args, { valued: '-s --suffix' })
  const isMany = options.has('-a -s --multiple --suffix')
  const suffix = (isMany ? options.value('-s --suffix') : options.operands[1]) ?? ''
  const names = (isMany ? options.operands : options.operands.slice(0, 1)).map((path) =>
    baseName(path).replaceAll(ANY, NAME),
  )
  return asLines(
    names.map((name) => (suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name)),
  )
}

function folderName(path: string): string {
  if (baseName(path).includes(ANY)) return ANY
  const cut = path.lastIndexOf(`/${baseName(path)}`)
  return cut < 0 ? '.' : path.slice(0, cut) || '/'
}

function sequence(args: readonly string[]): string {
  const [first, last] = (args.length === 1 ? ['1', ...args] : args).map(Number)
  const length = args.length <= 2 && first !== undefined && last !== undefined ? last - first + 1 : Number.NaN
  if (!(length <= LIMITS.wordsPerExpansion)) return `${NAME}\n`
  return asLines(Array.from({ length }, (_, index) => String((first ?? 1) + index)))
}

// A stamp that counts seconds names nothing on the disk yet. Any other date may.
function dateFor(args: readonly string[]): string {
  const format = args.find((arg) => arg[0] === '+')?.slice(1) ?? ''
  const isFresh = /%[sSTN]/.test(format) && args.every((arg) => arg[0] === '+' || arg === '-u') && isKnown(format)
  return format === '' ? NAME : format.replace(/%[-_\d]*[a-zA-Z]/g, isFresh ? FRESH : NAME)
}
