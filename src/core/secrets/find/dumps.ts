// Reads hex and `od -c` dumps back, so that a secret is found in them as in any text.

import type { Span } from './span.ts'

const GAP = '(?: {1,3}|,? ?0x|\\\\x|[:,%-])?'
/** Six printable bytes in a row, which a hash seldom has. */
const SUSPECT = new RegExp(
  `[2-7][\\da-fA-F](?:${GAP}[2-7][\\da-fA-F]){5}| {3}[^ \\n] {3}[^ ] {3}[^ ] {3}[^ ] {3}[^ ] {3}[^ ]`,
  'g',
)
const DUMP_LINE =
  /^(?:\s*\d+[\t→])?\s*(?:0x)?[\da-f]{4,16}:?\s{1,2}((?: ?[\da-f]{2}){1,32}(?: {2}[\da-f]{2}(?: [\da-f]{2}){0,7}(?= |$))?)(?= {2}|\r?$)/di
const CHARACTER_LINE = /^\d{7}((?: {3}[^\n]| {2}\\.| \d{3})+)\r?$/d
const RUN = new RegExp(`[\\da-f]{2}(?:(?:\\r?\\n {0,4})?${GAP}[\\da-f]{2}){0,4000}`, 'iy')
const RUN_CHARACTER = /[\da-fA-Fx\\ :,%-]/
const LONGEST_LINE = 200

type Find = (text: string) => Span[]

interface Row {
  readonly start: number
  readonly end: number
  readonly bytes: string
}

export function findInDumps(text: string, find: Find, spans: Span[]): void {
  let reached = 0
  SUSPECT.lastIndex = 0
  for (let found = SUSPECT.exec(text); found; found = SUSPECT.exec(text)) {
    const rows = rowsAround(text, found.index, reached)
    reached = rows.length > 0 ? findInRows(rows, find, spans) : findInRun(text, found.index, reached, find, spans)
    SUSPECT.lastIndex = Math.max(reached, SUSPECT.lastIndex)
  }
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
