// Reads hex, `od -c` dumps and lists of bytes back, so that a secret is found in them as in any text.

import { type Finder, matchAt, type Scan } from './sieve.ts'
import type { Span } from './span.ts'

const GAP = '(?: {1,3}|,? ?0x|\\\\x|[:,%-])?'
/** Six printable bytes in a row, which a hash seldom has, or the start of a line of `od -c`. */
const SUSPECT = new RegExp(`[2-7][\\da-fA-F](?:${GAP}[2-7][\\da-fA-F]){5}|\\d{7}(?: {3}[^ \\n]| {2}\\\\.){2}`, 'y')
const DUMP_LINE =
  /^(?:\s*\d+[\t→])?\s*(?:0x)?[\da-f]{4,16}:?\s{1,2}((?: ?[\da-f]{2}){1,32}(?: {2}[\da-f]{2}(?: [\da-f]{2}){0,7}(?= |$))?)(?= {2}|\r?$)/di
const CHARACTER_LINE = /^\d{7}((?: {3}[^\n]| {2}\\.| \d{3})+)\r?$/d
const RUN = new RegExp(`[\\da-f]{2}(?:(?:\\r?\\n {0,4})?${GAP}[\\da-f]{2}){0,4000}`, 'iy')
const PRINTABLE = '(?:3[2-9]|[4-9]\\d|1[01]\\d|12[0-6])'
/** Bytes as Go, Rust, Java and Node print them. */
const DECIMALS = new RegExp(`(?<![\\w.])${PRINTABLE}(?:[,\\s]{1,20}${PRINTABLE}\\b){7,4000}`, 'y')
const RUN_CHARACTER = /[\da-fA-Fx\\ :,%-]/
const LONGEST_LINE = 200

type Find = (text: string) => Span[]

interface Row {
  readonly start: number
  readonly end: number
  readonly bytes: string
}

const hexDumps: Finder = {
  hints: [...'0abcdef'].flatMap((digit) =>
    ['0', ' 0', '  ', ' x', ':0', '-0', '\\x'].map((next) => `0${digit}${next}`),
  ),
  lookAt(at, { text, bytes, spans, findIn }, reached) {
    const first = (bytes[at] as number) - 0x30
    if (first > 7 || (first < 2 && bytes[at + 7] !== 0x20)) return reached
    SUSPECT.lastIndex = at
    if (!SUSPECT.test(text)) return reached
    const rows = rowsAround(text, at, reached)
    return Math.max(
      at + 11,
      rows.length > 0 ? findInRows(rows, findIn, spans) : findInRun(text, at, reached, findIn, spans),
    )
  },
}

export const dumps: Finder = {
  hints: hexDumps.hints,
  lookAt(at, scan, reached) {
    const next = scan.bytes[at + 2]
    const start = scan.text[at - 1] === '1' ? at - 1 : at
    const list = next === 0x2c || next === 0x20 ? matchAt(DECIMALS, scan.text, start)?.[0] : undefined
    // With no number above 79 it may as well be hex.
    if (list && /\d{3}|[89]\d/.test(list)) return findInDecimals(list, start, scan)
    return hexDumps.lookAt(at, scan, reached)
  },
}

function findInDecimals(list: string, start: number, { findIn, spans }: Scan): number {
  const numbers = [...list.matchAll(/\d+/g)]
  for (const span of findIn(String.fromCharCode(...numbers.map(([digits]) => Number(digits))))) {
    const [first, last] = [numbers[span.start], numbers[span.end - 1]]
    if (!first || !last) continue
    const end = start + last.index + last[0].length
    spans.push({ ...span, start: start + first.index, end, spelling: span.spelling && 'encoded' })
  }
  return start + list.length
}

function bytesOf(hex: string): string {
  return (hex.replaceAll('0x', ' ').match(/[\da-f]{2}/gi) ?? [])
    .map((pair) => String.fromCharCode(Number.parseInt(pair, 16)))
    .join('')
}

function rowAt(text: string, start: number): Row | undefined {
  const [line = ''] = text.slice(start, start + LONGEST_LINE).split('\n', 1)
  const characters = CHARACTER_LINE.exec(line)
  const row = characters ?? DUMP_LINE.exec(line)
  if (!row || line.length === LONGEST_LINE) return undefined
  const cells = characters?.[1]?.match(/.{4}/g)?.map((cell) => (cell[2] === ' ' ? cell[3] : '\n'))
  return {
    start: start + (row.indices?.[1]?.[0] ?? 0),
    end: start + line.length,
    bytes: cells?.join('') ?? bytesOf(row[1] ?? ''),
  }
}

function rowsAround(text: string, at: number, notBefore: number): Row[] {
  const lineStart = (within: number): number => {
    const from = Math.max(0, within - LONGEST_LINE)
    return from + text.slice(from, within).lastIndexOf('\n') + 1
  }
  const rows: Row[] = []
  for (let row = rowAt(text, lineStart(at)); row; row = rowAt(text, row.end + 1)) rows.push(row)
  const earlier = rows.length > 0 && lineStart(at) > notBefore ? rowAt(text, lineStart(lineStart(at) - 1)) : undefined
  return earlier ? [earlier, ...rows] : rows
}

/** A row goes whole, since its column of letters spells the same bytes. */
function findInRows(rows: readonly Row[], find: Find, spans: Span[]): number {
  const bytes = rows.map((row) => row.bytes).join('')
  const rowOf = rows.flatMap((row) => Array.from(row.bytes, () => row))
  // Plain `hexdump` and `od -x` print each two bytes the other way round.
  for (const reading of [bytes, bytes.replace(/(.)(.)/gs, '$2$1')]) {
    for (const span of find(reading)) {
      const [first, last] = [rowOf[span.start], rowOf[span.end - 1]]
      if (first && last)
        spans.push({ ...span, start: first.start, end: last.end, spelling: span.spelling && 'encoded' })
    }
  }
  return rows.at(-1)?.end ?? 0
}

function findInRun(text: string, at: number, notBefore: number, find: Find, spans: Span[]): number {
  let back = at
  while (back > Math.max(notBefore, at - 30) && RUN_CHARACTER.test(text[back - 1] as string)) back--
  let reached = at
  // Where a run begins is not known, nor whether the suspect lay on a byte's edge.
  const first = back + text.slice(back, at + 2).search(/(?<![\da-z])[\da-f]{2}|(?<=x)[\da-f]{2}/i)
  for (const start of new Set([Math.max(first, back), at, at + 1])) {
    RUN.lastIndex = start
    const [run = ''] = RUN.exec(text) ?? []
    const pairs = [...run.replaceAll('0x', '  ').matchAll(/[\da-f]{2}/gi)]
    reached = Math.max(reached, start + run.length - (run.length > 4_000 ? 400 : 0))
    for (const span of pairs.length < 8 ? [] : find(bytesOf(run))) {
      const [from = 0, to = 0] = [pairs[span.start]?.index, pairs[span.end - 1]?.index]
      spans.push({ ...span, start: start + from, end: start + to + 2, spelling: span.spelling && 'encoded' })
    }
  }
  return reached
}
