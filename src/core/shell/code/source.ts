// Python, JavaScript, Ruby, Perl or PHP with its comments gone and its strings set aside, so that neither is taken for code.

import { decodeEscapes } from '../quote.ts'
import { ANY } from '../unknown.ts'
import type { Call, Files } from '../world.ts'

export type Tongue = 'python' | 'javascript' | 'ruby' | 'perl' | 'php'

export interface Literal {
  /** As it is written between its quotes. */
  readonly raw: string
  /** The letters before its quote, and the quote. */
  readonly opening: string
}

export interface Source {
  readonly tongue: Tongue
  /** Each string stands as `§`, its number and `§`. */
  readonly code: string
  readonly literals: readonly Literal[]
}

const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'`
const MULTILINE = String.raw`"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'`
const BACKTICKS = '`(?:\\\\[^]|[^`\\\\])*`'
const PATTERN = String.raw`(?<=[=(,:~!&|] ?)/(?:\\.|\[[^\]\n]*\]|[^/\\\n*[])(?:\\.|\[[^\]\n]*\]|[^/\\\n[])*/`
const TOKENS: Record<Tongue, string> = {
  python: String.raw`#.*|(?:\b[rRbBfFuU]{1,2})?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|${QUOTED})`,
  javascript: String.raw`//.*|/\*[^]*?\*/|${QUOTED}|${BACKTICKS}|${PATTERN}`,
  ruby: String.raw`#.*|${MULTILINE}|${BACKTICKS}|${PATTERN}|%[xw](?:\[[^\]]*\]|\([^()]*\)|\{[^{}]*\})`,
  perl: String.raw`(?<!\$)#.*|${MULTILINE}|${BACKTICKS}|${PATTERN}|\bq[qx]?(?:\([^()]*\)|\{[^{}]*\})|<[\w./]*\*[\w./*]*>`,
  php: String.raw`(?:#|//).*|/\*[^]*?\*/|${MULTILINE}`,
}
const LONGEST_CODE = 200_000

export function tongueOf(program: string): Tongue | undefined {
  if (/^(?:python[\d.]*|py|pypy3?)$/.test(program)) return 'python'
  if (/^(?:node|nodejs|bun|deno|tsx|ts-node)$/.test(program)) return 'javascript'
  return program === 'ruby' || program === 'perl' || program === 'php' ? program : undefined
}

export function sourceOf(text: string, tongue: Tongue): Source {
  const literals: Literal[] = []
  const code = text
    .slice(0, LONGEST_CODE)
    .replaceAll('§', ANY)
    .replace(/require\(['"](?:(rimraf)|fs-extra)['"]\)(?=[.(])/g, (_, name = 'fse') => name)
    .replace(new RegExp(TOKENS[tongue], 'g'), (token) => {
      if (/^[#/]/.test(token)) return ' '
      const [opening = ''] = /^(?:\w*(?:"""|'''|["'`])|[%\w]+.|<)/.exec(token) ?? []
      const closing = /"""|'''/.test(opening) && token.length > opening.length + 2 ? 3 : 1
      return `§${literals.push({ opening, raw: token.slice(opening.length, -closing) }) - 1}§`
    })
  return { tongue, code, literals }
}

/** `lookUp` gives the value of what the string interpolates. */
export function textOf({ raw, opening }: Literal, tongue: Tongue, lookUp: (expression: string) => string): string {
  const isPlain = tongue === 'python' ? /r/i.test(opening) : tongue !== 'javascript' && /^(?:'|q\W)/.test(opening)
  const text = isPlain ? raw : decodeEscapes(raw).replaceAll("\\'", "'")
  const slots = {
    python: /f/i.test(opening) ? /\{([^{}]*)\}/g : undefined,
    javascript: opening === '`' ? /\$\{([^{}]*)\}/g : undefined,
    ruby: isPlain ? undefined : /#\{([^{}]*)\}/g,
    php: isPlain ? undefined : /(\$\w+)/g,
    perl: isPlain ? undefined : /(\$\w+(?:\{\w+\})?)/g,
  }[tongue]
  return slots ? text.replace(slots, (_, expression) => lookUp(expression)) : text
}

export interface InlineCode {
  readonly text: string
  readonly isOnStdin: boolean
  /** What the code is given as its own arguments. */
  readonly args: readonly string[]
}

/** The code that a call spells out: after a flag, on stdin, or in a file that the same line wrote. */
export async function inlineCodeOf({ program, args, stdin }: Call, files?: Files): Promise<InlineCode | undefined> {
  const flag = {
    python: /^-[a-zA-Z]?c$/,
    javascript: /^(?:-p?e|-p|--eval|--print|eval)$/,
    ruby: /^-[a-z]*e$/,
    perl: /^-[a-z0-9]*[eE]$/,
    php: /^-r$/,
  }[tongueOf(program) ?? 'perl']
  const isOperand = (arg: string, at: number): boolean =>
    (arg[0] !== '-' || arg === '-' || arg === '-m') &&
    !/^(?:-[rWXI]|--require|--import|--input-type)$/.test(args[at - 1] ?? '')
  const first = args.findIndex((arg, at) => flag.test(arg) || isOperand(arg, at))
  const word = args[first] ?? '-'
  if (flag.test(word)) return { text: args[first + 1] ?? '', isOnStdin: false, args: args.slice(first + 2) }
  const rest = first < 0 ? [] : args.slice(first + 1)
  if (word === '-' || word === '/dev/stdin') return { text: (await stdin.read()).text, isOnStdin: true, args: rest }
  const isJustWritten = files?.wasWritten(word)
  return isJustWritten ? { text: await (files as Files).read(word), isOnStdin: false, args: rest } : undefined
}
