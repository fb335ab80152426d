// Private keys, whole or cut off at either end, and with whatever a tool has put around each line.

import { keyNumbersAt } from './key-numbers.ts'
import { type Finder, matchAt } from './sieve.ts'
import type { Span, Stretch } from './span.ts'
import { looksRandom } from './values.ts'

export const PRIVATE_KEY = 'private key'
const LONGEST_KEY = 16_000
const LONGEST_GAP = 400
const SPACE = '(?:[ +]|%20)'
const ARMOUR = new RegExp(
  `-{4,5} ?(BEGIN|END)${SPACE}[A-Z\\d +%]{0,30}PRIVATE${SPACE}KEY(?:${SPACE}BLOCK)? ?-{4,5}|Private-Lines: \\d+`,
  'g',
)
/** How the base64 of each kind of key starts, and that of a whole armoured one. */
const BARE_START =
  /MII[A-Za-z\d+/]{3}IBA(?:AK[BC]|DANBgkq)|MIG[A-Za-z\d+/]AgE[AB]|MHcCAQEE|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTiB(?:SU0EgUFJJ|FQyBQUkl|QUklWQVRF|PUEVOU1NI|FTkNSWVBU)/g
/** A letter of base64, also as JSON, a URL or XML escapes it. */
const LETTER = String.raw`(?:[A-Za-z\d+/]|\\{1,4}(?:/|u002[BbFf])|%2[BbFf]|&#(?:43|47|x2[BbFf]);)`
const PADDING = String.raw`(?:=|%3[Dd]|\\u003[Dd]){0,2}`
const ESCAPED_BREAK = String.raw`\\[rn]|\\u000[AaDd]|%0[AaDd]|&#(?:1[03]|x0?[AaDd]);|<br ?/?>`
/** A break is matched too, so that its letters are not taken for the start of a run. */
const RUN = new RegExp(`${ESCAPED_BREAK}|(${LETTER}{16,}${PADDING})`, 'g')
const SHORT_RUN = new RegExp(`${LETTER}{1,15}${PADDING}`, 'y')
/** Between two lines of a body: a break with quotes, a line number or a log's fields around it, or only punctuation. */
const BETWEEN_LINES = new RegExp(
  `^(?:[^\\n]{0,160}\\n[^\\n]{0,200}|[ \\t"'\`,+\\\\]*(?:${ESCAPED_BREAK})[^\\n]{0,160}|[ \\t"'\`,+\\\\|;]+)$`,
)
const HEADERS = /^(?:[^\n]{0,160}(?:Proc-Type|DEK-Info|Version|Comment):.*\n|[^\n]{0,8}\n){0,5}/

const SIGN = new RegExp(`PRIVATE${SPACE}KEY|Private-Lines|${BARE_START.source}`, 'y')

export const privateKeys: Finder = {
  hints: ['PRIVATE', 'MII', 'MIG', 'MHcC', 'MC4C', 'b3Bl', 'LS0t', '"kty'],
  lookAt(at, { text, spans }) {
    if (!matchAt(SIGN, text, at)) {
      const numbers = keyNumbersAt(text, at)
      for (const [start, end] of numbers?.found ?? []) spans.push({ start, end, name: PRIVATE_KEY })
      return numbers?.reached ?? at
    }
    // Wide enough for all of any key whose sign is in the middle third.
    const from = Math.max(0, at - LONGEST_KEY)
    const found: Span[] = []
    findPrivateKeys(text.slice(from, at + 2 * LONGEST_KEY), found)
    for (const span of found) spans.push({ ...span, start: from + span.start, end: from + span.end })
    return at + LONGEST_KEY
  },
}

function findPrivateKeys(text: string, spans: Span[]): void {
  let covered = 0
  const add = (start: number, end: number): void => {
    spans.push({ start, end, name: PRIVATE_KEY })
    covered = end
  }
  const armours = [...text.matchAll(ARMOUR)]
  for (const [at, armour] of armours.entries()) {
    const from = armour.index + armour[0].length
    const next = armours[at + 1]
    if (armour[1] !== 'END') {
      const body = bodyFrom(
        text,
        from,
        Math.min(next?.index ?? text.length, from + LONGEST_KEY),
        next?.[1] === 'END' && next.index < from + LONGEST_KEY,
      )
      if (body) add(...body)
    } else if (armours[at - 1]?.[1] !== 'BEGIN' || armour.index - covered > LONGEST_GAP) {
      const body = bodyBefore(
        text,
        Math.max(covered, armour.index - LONGEST_KEY, armours[at - 1]?.index ?? 0),
        armour.index,
      )
      if (body) add(...body)
    }
  }
  BARE_START.lastIndex = 0
  for (let found = BARE_START.exec(text); found; found = BARE_START.exec(text)) {
    const body = bodyFrom(text, found.index, found.index + LONGEST_KEY, false)
    if (!body || body[1] - body[0] < 60) continue
    add(...body)
    BARE_START.lastIndex = body[1]
  }
}

/** The runs of base64 in a stretch. */
function runsIn(text: string, from: number, to: number): Stretch[] {
  return [...text.slice(from, to).matchAll(RUN)].flatMap(({ 1: found = '', index }): Stretch[] => {
    // A file's name before each line is no part of the key.
    const isMixed = /[A-Z]/.test(found) && (/[a-z]/.test(found) || /^A+/.test(found))
    return isMixed ? [[from + index, from + index + found.length]] : []
  })
}

/** Code around an armour has long identifiers. */
function isKeyLine(run: string): boolean {
  return run.length >= 60 || run.includes('AAAA') || looksRandom(run)
}

function bodyFrom(text: string, from: number, to: number, isClosed: boolean): Stretch | undefined {
  const start = from + (HEADERS.exec(text.slice(from, from + 600))?.[0].replace(/\r?\n$/, '').length ?? 0)
  const runs = runsIn(text, start, to)
  return isClosed ? closedBody(text, runs, start, to) : openBody(text, runs, start)
}

/** Between two armours, anything may part the lines. */
function closedBody(text: string, runs: readonly Stretch[], from: number, to: number): Stretch | undefined {
  const cutOff = runs.findIndex(([start], at) => start - (runs[at - 1]?.[1] ?? from) > LONGEST_GAP)
  const lines = cutOff < 0 ? runs : runs.slice(0, cutOff)
  const isLine = (run: Stretch): boolean => isKeyLine(text.slice(...run))
  const first = lines.find((run) => isLine(run) || /^\s*$/.test(text.slice(from, run[0])))
  const last = lines.at(-1)
  if (!first || !last || !lines.some(isLine)) return undefined
  return [
    first[0],
    to - last[1] < LONGEST_GAP ? endOfLastLine(text, lines.findLast(isLine) ?? last, last, to) : last[1],
  ]
}

/** The last line may be too short to be told from a word, but it stands between the same signs as a full one. */
function endOfLastLine(text: string, [start, end]: Stretch, [, reached]: Stretch, to: number): number {
  for (let at = reached; at < to; at++) {
    const short = text[at] === text[start - 1] ? matchAt(SHORT_RUN, text, at + 1)?.[0] : undefined
    if (short && text[at + 1 + short.length] === text[end]) return at + 1 + short.length
  }
  return reached
}

function openBody(text: string, runs: readonly Stretch[], from: number): Stretch | undefined {
  const lines = runs.filter((run) => isKeyLine(text.slice(...run)))
  const [start = from] = lines[0] ?? []
  let end = from
  for (const line of lines) {
    if (line[0] > end && !BETWEEN_LINES.test(text.slice(end, line[0]))) break
    end = line[1]
    if (text[end - 1] === '=') break
  }
  return end - start < 40 ? undefined : [start, end]
}

function bodyBefore(text: string, from: number, to: number): Stretch | undefined {
  const runs = runsIn(text, from, to)
  let [start = 0, end = 0] = runs.pop() ?? []
  if (end - start < 16 || !/^(?:[^\n]{0,200}\n){0,2}[^\n]{0,160}$/.test(text.slice(end, to))) return undefined
  for (let run = runs.pop(); run && BETWEEN_LINES.test(text.slice(run[1], start)); run = runs.pop()) start = run[0]
  return end - start >= 40 ? closedBody(text, runsIn(text, start, to), start, to) : undefined
}
