// Tells from a line's first bytes whether it is worth parsing. Most of a transcript is tool output and repeats.
// Whatever is laid out in another way than Claude Code's is parsed whole, so a glance changes only the speed.

import { isKnownType } from '../records.ts'

export const GLANCE_BYTES = 768

/** Steps over plain fields only, so a name inside another object or a text is never taken for the record's own. */
const PLAIN_FIELDS = String.raw`(?:"(?!type")\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*`
const NAMED = String.raw`(?:"model":"[^"\\]*",)?"id":"([\w-]+)"`
const HEAD = new RegExp(
  String.raw`^\{${PLAIN_FIELDS}"(?:type":"([\w-]+)"(,"data":\{(?:"type":"(?!agent)|"message":\{"type":"user"))?|(attachment)":\{|message":\{(?:${NAMED})?)`,
)
const OUTPUT_TOKENS = /"output_tokens"\s*:\s*([^,}]*)/g
const REPEATS_START = ',"normalizedMessages":['
const REPEATS_END = '],"type":"agent_progress"'

/** `reply` has the message's id. `progress` is what a subagent has just said, followed by all that it said before. */
export type Glance = { readonly kind: 'no request' | 'progress' | 'unsure' } | { readonly kind: 'reply'; id: string }

const [NO_REQUEST, PROGRESS, UNSURE] = [{ kind: 'no request' }, { kind: 'progress' }, { kind: 'unsure' }] as const

export function glanceAt(head: string): Glance {
  const match = HEAD.exec(head)
  if (!match) return UNSURE
  if (match[4] !== undefined) return { kind: 'reply', id: match[4] }
  const type = match[1] ?? match[3]
  if (type === 'progress') return match[2] === undefined ? PROGRESS : NO_REQUEST
  return type !== 'assistant' && isKnownType(type) ? NO_REQUEST : UNSURE
}

/** False only if the line has counts of output, and none of them is higher. */
export function mayHaveMoreOutput(line: string, output: number): boolean {
  let hasCount = false
  OUTPUT_TOKENS.lastIndex = 0
  for (let match = OUTPUT_TOKENS.exec(line); match; match = OUTPUT_TOKENS.exec(line)) {
    if (!(Number(match[1]) <= output)) return true
    hasCount = true
  }
  return !hasCount
}

/** Bytes or a text. */
interface Searchable {
  indexOf(text: string): number
  lastIndexOf(text: string): number
}

/** The stretch of a progress line that only repeats earlier ones. The line is whole JSON without it. */
export function repeatsIn(line: Searchable): [start: number, end: number] | undefined {
  const start = line.indexOf(REPEATS_START) + REPEATS_START.length
  const end = start < REPEATS_START.length ? -1 : line.lastIndexOf(REPEATS_END)
  return end > start ? [start, end] : undefined
}
