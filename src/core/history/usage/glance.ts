// Tells from its first bytes that a line holds no request. Most of a transcript is tool output that need not be parsed.

import { isKnownType } from '../records.ts'

export const GLANCE_BYTES = 512

/** Steps over plain fields only, so a `type` inside another object or a text is never taken for the record's. */
const HEAD =
  /^\{(?:"(?!type")\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*"(?:type":"([\w-]+)"(,"data":\{(?:"type":"(?!agent)|"message":\{"type":"user"))?|(attachment)":\{|message":\{)/

/** False whenever the start of the line leaves a doubt. */
export function holdsNoRequest(head: string): boolean {
  const match = HEAD.exec(head)
  const type = match?.[1] ?? match?.[3]
  return type === 'progress' ? match?.[2] !== undefined : type !== 'assistant' && isKnownType(type)
}
