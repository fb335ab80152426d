// The filters that usually stand between a list of names and whatever acts on it. What is not modelled is unknown.

import { Options } from '../options.ts'
import { decodeEscapes } from '../quote.ts'
import { asLines, lazyStream, type Printed, recordsOf, type Stream } from '../stream.ts'
import { ANY, isLiteral } from '../unknown.ts'
import { type Program, printing, type World } from '../world.ts'
import { inputOf } from './input.ts'
import { LONGEST_MATCHED, regexOf } from './regex.ts'

/** Undefined when the output cannot be worked out. */
export type Transform = ((input: Printed, world: World) => Printed | undefined) | undefined

export function filtered(input: Stream, transform: Transform, world: World): Stream {
  const output = lazyStream(async () => transform?.(await input.read(), world) ?? ANY)
  return { ...output, sources: input.sources ?? [] }
}

function filter(valued: string, read: (options: Options) => { paths: string[]; transform: Transform }): Program {
  return (call, { world }) => {
    const { paths, transform } = read(new Options(call.args, { valued }))
    return printing(
      call,
      filtered(inputOf(call, paths, world), isLiteral(call.args.join('')) ? transform : undefined, world),
    )
  }
}

/** Changes each line, or drops it for undefined. */
function byLine(change: (line: string) => string | undefined): Transform {
  return ({ text, isExact }, world) => {
    const lines = recordsOf(text)
    if (!isLiteral(text) || lines.some((line) => line.length > LONGEST_MATCHED)) return undefined
    const changed = lines.flatMap((line) => {
      world.checkDeadline()
      return change(line) ?? []
    })
    return { text: asLines(changed), isExact }
  }
}

// Order is not followed, so a filter that picks by position may give any of its lines.
const someLines = ({ text, isExact }: Printed): Printed => ({ text, isExact: isExact && recordsOf(text).length === 0 })
const sameLines: Transform = (input) => input

const ends = filter('-n -c --lines --bytes', (options) => ({
  paths: options.operands,
  transform: options.has('-c --bytes')
    ? undefined
    : (input) =>
        recordsOf(input.text).length === 1 && !options.value('-n')?.match(/^[-+]/) ? input : someLines(input),
}))

const awk = filter('-F -v -f', (options) => {
  const [script = '', ...paths] = options.operands
  return { paths, transform: options.hasOnly('-F') ? awkTransform(script, options.value('-F')) : undefined }
})

const SED_VALUED = '-e -f --expression --file'

export function sedOptions(args: readonly string[]): Options {
  return new Options(args, { valued: SED_VALUED, attached: '-i' })
}

/** The script is the first operand, unless `-e` or `-f` gives it. */
export function sedParts(options: Options): { script: string; paths: string[] } {
  const scripts = options.values('-e --expression')
  const [script = '', ...paths] = options.has(SED_VALUED) ? [scripts.join(';'), ...options.operands] : options.operands
  return { script, paths }
}

const sed = filter(SED_VALUED, (options) => {
  const { script, paths } = sedParts(options)
  return {
    paths,
    transform: options.hasOnly('-e -E -r -n')
      ? sedTransform(script, options.has('-E -r'), options.has('-n'))
      : undefined,
  }
})

export const FILTERS: Record<string, Program> = {
  head: ends,
  tail: ends,
  tac: filter('', ({ operands }) => ({ paths: operands, transform: sameLines })),
  shuf: filter('-n', ({ operands }) => ({ paths: operands, transform: someLines })),
  uniq: filter('-f -s -w', (options) => ({
    paths: options.operands.slice(0, 1),
    transform: options.has('-c --count') ? undefined : options.hasOnly('') ? sameLines : someLines,
  })),
  cut: filter('-d -f -c -b', (options) => ({ paths: options.operands, transform: cutTransform(options) })),
  tr: filter('', (options) => ({ paths: [], transform: trTransform(options) })),
  awk,
  sed: (call, launcher) =>
    sedOptions(call.args).has('-i --in-place') ? launcher.world.run(call, launcher) : sed(call, launcher),
  base64: filter('', (options) => ({
    paths: options.operands,
    transform: options.has('-d -D --decode') ? decodeBase64 : undefined,
  })),
}

function decodeBase64({ text, isExact }: Printed): Printed | undefined {
  const packed = text.replace(/\s/g, '')
  return packed.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(packed) ? { text: atob(packed), isExact } : undefined
}

function cutTransform(options: Options): Transform {
  const [, from, dash, to] = /^(\d*)(-?)(\d*)$/.exec(options.value('-f -c -b') ?? 'none') ?? []
  if (from === undefined || !options.hasOnly('-d -f -c -b')) return undefined
  const delimiter = options.has('-f') ? (options.value('-d') ?? '\t') : ''
  const end = dash ? Number(to) || undefined : Number(from)
  return byLine((line) =>
    line.includes(delimiter)
      ? line
          .split(delimiter)
          .slice(Math.max(0, Number(from) - 1), end)
          .join(delimiter)
      : line,
  )
}

function trTransform(options: Options): Transform {
  const [from = '', to = ''] = options.operands.map(decodeEscapes)
  if (!options.hasOnly('-d') || /.-.|\[/.test(from + to)) return undefined
  const swap = (letter: string): string =>
    from.includes(letter) ? (to[from.indexOf(letter)] ?? to.at(-1) ?? '') : letter
  return ({ text, isExact }) => ({ text: Array.from(text, swap).join(''), isExact })
}

function awkTransform(script: string, separator: string | undefined): Transform {
  const [whole, not, pattern, field = '0'] =
    /^\s*(?:(!?)\/([^/]*)\/)?\s*\{\s*print\s*(?:\$(\d+|NF))?\s*;?\s*\}\s*$/.exec(script) ?? []
  const regex = regexOf(pattern ?? '', true)
  if (!whole || !regex || (separator?.length ?? 1) !== 1) return undefined
  return byLine((line) => {
    if (regex.test(line) === (not === '!')) return undefined
    const fields = separator ? line.split(separator) : line.trim().split(/\s+/)
    return field === '0' ? line : ((field === 'NF' ? fields.at(-1) : fields[Number(field) - 1]) ?? '')
  })
}

/** With `-n`, only a script whose last command alone prints is followed. */
function sedTransform(script: string, isExtended: boolean, isQuiet: boolean): Transform {
  const edits: ((line: string) => string | undefined)[] = []
  const command =
    /\s*(?:\/((?:\\.|[^\\/])*)\/([dp])|s([/|#,@:])((?:\\.|(?!\3)[^\\])*)\3((?:\\.|(?!\3)[^\\])*)\3(g?)(p?))\s*(?:;|$)/y
  while (command.lastIndex < script.length) {
    const [whole, address, action, , pattern, replacement = '', flags, prints] = command.exec(script) ?? []
    const regex = whole ? regexOf(address ?? pattern ?? '', isExtended, flags) : undefined
    const isPrinting = action === 'p' || prints === 'p'
    if (!regex || isPrinting !== (isQuiet && command.lastIndex === script.length)) return undefined
    const template = replacement.replace(/\\(\d)|\\(.)|[&$]/g, (token, group, letter) =>
      group ? `$${group}` : letter ? letter.replace('$', '$$$$') : token === '&' ? '$&' : '$$',
    )
    edits.push((line) => {
      const matches = line.search(regex) >= 0
      if (matches ? action === 'd' : isPrinting) return undefined
      return action ? line : line.replace(regex, template)
    })
  }
  return byLine((line) => edits.reduce<string | undefined>((now, edit) => (now === undefined ? now : edit(now)), line))
}
