// Quoted text, here-strings, variables and bare words. PowerShell takes typographic quotes for plain ones.

import { CONTROL_LETTERS } from '../../quote.ts'
import { constant, type Expression } from '../syntax.ts'
import type { Scanner } from './scanner.ts'

const SINGLE = /['‘-‛]/y
const DOUBLE = /["“-„]/y
const VARIABLE = /\$(?:\{[^{}]+\}|(?:\w+:(?!:))?[\w\u00c0-\u1fff\u3040-\ud7ff]+|[$?^])/y
const ESCAPES: Record<string, string> = { ...CONTROL_LETTERS, 0: '\0' }

export const WORD_END = /[\s;|&(){},]|$/y

export function readVariable(scanner: Scanner): Expression | undefined {
  const found = scanner.take(VARIABLE)
  return found ? { type: 'variable', name: found.replace(/^\$\{?|\}$/g, '').toLowerCase() } : undefined
}

export function readString(scanner: Scanner): Expression | undefined {
  const [start, quoted] = [scanner.at, scanner.quoted]
  const opening = scanner.take(/@['"][^\S\r\n]*\r?\n/y)
  if (opening?.[1] === '"') return readHereString(scanner)
  if (!opening && scanner.take(DOUBLE)) return readDoubleQuoted(scanner)
  if (!opening && !scanner.take(SINGLE)) return undefined
  const text = opening ? readLiteralLines(scanner) : readSingleQuoted(scanner)
  scanner.quoted = quoted + scanner.at - start
  return constant(text)
}

function readLiteralLines(scanner: Scanner): string {
  const end = scanner.source.indexOf("\n'@", scanner.at - 1)
  if (end < 0) throw scanner.error('unterminated here-string')
  const text = scanner.source.slice(scanner.at, end).replace(/\r$/, '')
  scanner.at = end + 3
  return text
}

function readSingleQuoted(scanner: Scanner): string {
  let text = ''
  for (;;) {
    text += scanner.take(/[^'‘-‛]*/y)
    if (!scanner.take(SINGLE)) throw scanner.error('unterminated string')
    if (!scanner.take(SINGLE)) return text
    text += "'"
  }
}

function readDoubleQuoted(scanner: Scanner): Expression {
  const parts: Expression[] = []
  for (;;) {
    if (!scanner.take(DOUBLE)) parts.push(readPart(scanner, /[^"“-„`$]+/y))
    else if (scanner.take(DOUBLE)) parts.push(constant('"'))
    else return { type: 'text', parts }
  }
}

function readHereString(scanner: Scanner): Expression {
  const parts: Expression[] = []
  while (!scanner.take(/(?:\r?\n|(?<=\n))"@/y)) parts.push(readPart(scanner, /[^\r\n`$]+|[\r\n]/y))
  return { type: 'text', parts }
}

/** An argument without quotes around the whole of it. */
export function readBareWord(scanner: Scanner): Expression {
  const parts: Expression[] = []
  while (!scanner.sees(WORD_END) && !scanner.sees(/`\r?\n/y)) {
    const isQuote = scanner.sees(SINGLE) || scanner.sees(DOUBLE)
    parts.push((isQuote && readString(scanner)) || readPart(scanner, /[^\s;|&(){},'"‘-„`$]+/y))
    // PowerShell takes the braces of git's `stash@{1}` for a block. It is read as it was meant.
    const revision = scanner.take(/(?<=@)\{[\w.-]+\}/y)
    if (revision) parts.push(constant(revision))
  }
  if (parts.length === 0) throw scanner.unexpected()
  return { type: 'text', parts }
}

function readPart(scanner: Scanner, plain: RegExp): Expression {
  const text = scanner.take(plain)
  if (text) {
    scanner.quoted += text.length - 1
    return constant(text)
  }
  if (scanner.accept('$(')) return { type: 'group', body: scanner.grammar.statements(scanner, ')'), isList: false }
  const variable = readVariable(scanner)
  if (variable) return variable
  const code = scanner.take(/`u\{(?:10|0?[\da-f])?[\da-f]{1,4}\}/iy)
  if (code) return constant(String.fromCodePoint(Number.parseInt(code.slice(3), 16)))
  const letter = scanner.take(/`.?|\$/sy)?.at(-1)
  if (letter === undefined) throw scanner.error('unterminated string')
  return constant(ESCAPES[letter] ?? letter)
}
