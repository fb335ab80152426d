// Private keys, whole or cut off at either end, and with whatever a tool has put before each line.

import { type Finder, matchAt } from './sieve.ts'
import type { Span } from './span.ts'

export const PRIVATE_KEY = 'private key'
const LONGEST_KEY = 16_000
const ARMOUR = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g
/** How the base64 of each kind of key starts, and that of a whole armoured one. */
const BARE_START =
  /MII[A-Za-z\d+/]{3}IBA(?:AK[BC]|DANBgkq)|MIG[A-Za-z\d+/]AgE[AB]|MHcCAQEE|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTiB(?:SU0EgUFJJ|FQyBQUkl|QUklWQVRF|PUEVOU1NI|FTkNSWVBU)/g
const RUN = /(?:[A-Za-z\d+/]|\\\/){16,}={0,2}/g
/** Between two lines of a body: a break, real or escaped, with quotes, a line number, a file name or a time around it. */
const BETWEEN_LINES = /^(?:[ \t"'`,+\\]*(?:\r?\n|\\[rn]|&#1[03];|%0A)[^\n]{0,160}| +)$/
const HEADERS = /^(?:[^\n]{0,160}(?:Proc-Type|DEK-Info|Version|Comment):.*\n|[^\n]{0,8}\n){0,5}/
const LAST_LINE = /^[A-Za-z\d+/]{1,15}={0,2}(?=$|[\s"'\\])/

const SIGN = new RegExp(`PRIVATE KEY|Private-Lines|${BARE_START.source}`, 'y')

export const privateKeys: Finder = {
  hints: ['PRIVATE', 'MII', 'MIG', 'MHcC', 'MC4C', 'b3Bl', 'LS0t'],
  lookAt(at, { text, spans }) {
    if (!matchAt(SIGN, text, at)) return at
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
    } else if (armours[at - 1]?.[1] !== 'BEGIN' || armour.index - covered > 400) {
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

/** The runs of base64 in a stretch. After `\n`, the letter is no part of one. */
function runsIn(text: string, from: number, to: number): [number, number][] {
  return [...text.slice(from, to).matchAll(RUN)].flatMap(({ 0: found, index }): [number, number][] => {
    const start = from + index
    // A file's name before each line is no part of the key.
    const isMixed = /[A-Z]/.test(found) && (/[a-z]/.test(found) || /^A+/.test(found))
    return isMixed
      ? [[start + Number(text[start - 1] === '\\' && /[nr]/.test(found[0] ?? '')), start + found.length]]
      : []
  })
}

function bodyFrom(text: string, from: number, to: number, isClosed: boolean): [number, number] | undefined {
  const start = from + (HEADERS.exec(text.slice(from, from + 600))?.[0].replace(/\r?\n$/, '').length ?? 0)
  const [first, ...others] = runsIn(text, start, to)
  if (!first || (first[0] > start && !BETWEEN_LINES.test(text.slice(start, first[0])))) return undefined
  let end = first[1]
  for (const [runStart, runEnd] of others) {
    if (!BETWEEN_LINES.test(text.slice(end, runStart)) || (!isClosed && text[end - 1] === '=')) break
    end = runEnd
  }
  if (end - first[0] < 40 && !isClosed) return undefined
  // The last line may be too short to be told from a word, but for the armour after it.
  const rest =
    isClosed && to - end < 400
      ? /^(?:\r?\n|\\+r?\\*n| )(?:[^\n]*?[\s:→])??(?=[A-Za-z\d+/]{1,15}={0,2}(?:\r?\n|\\| -))/.exec(
          text.slice(end, to + 1),
        )?.[0]
      : undefined
  const last = rest === undefined ? undefined : LAST_LINE.exec(text.slice(end + rest.length, to))?.[0]
  return [first[0], last === undefined ? end : end + (rest?.length ?? 0) + last.length]
}

function bodyBefore(text: string, from: number, to: number): [number, number] | undefined {
  const runs = runsIn(text, from, to)
  let [start = 0, end = 0] = runs.pop() ?? []
  if (end - start < 16 || !/^(?:[^\n]{0,200}\n){0,2}[^\n]{0,160}$/.test(text.slice(end, to))) return undefined
  for (let run = runs.pop(); run && BETWEEN_LINES.test(text.slice(run[1], start)); run = runs.pop()) start = run[0]
  return end - start >= 40 ? bodyFrom(text, start, to, true) : undefined
}
