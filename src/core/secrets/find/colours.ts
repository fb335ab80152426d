// Colour codes may stand in the middle of a secret, or between it and its name.

import { shadowOf } from './shadow.ts'
import { type Finder, matchAt } from './sieve.ts'
import type { Span } from './span.ts'

/** As it is, and as JSON and shells spell it. */
const CODE = String.raw`(?:\x1b|\\u001[bB]|\\x1[bB]|\\033)\[[\d;]{0,40}[mK]`
const [HERE, ANYWHERE] = [new RegExp(CODE, 'y'), new RegExp(CODE, 'g')]
const REACH = 2_000
const LONGEST_NAMED = 300

export const colours: Finder = {
  hints: ['\x1b[0', '\x1b[m', '\x1b[K', '\\u00', '\\x1b', '\\033'],
  lookAt(at, { text, spans, findIn }) {
    if (!matchAt(HERE, text, at)) return at
    const from = Math.max(0, at - REACH)
    let to = at
    while (to < text.length && text.slice(to, to + REACH).search(ANYWHERE) >= 0) to += REACH
    const shadow = shadowOf(text.slice(from, to + REACH), ANYWHERE)
    for (const found of findIn(shadow.text)) {
      const { start, end } = shadow.trace(found)
      spans.push({ ...found, start: from + start, end: from + end, isUncoloured: true })
    }
    return to + REACH / 2
  },
}

/** Whether a code was taken for a part of the value. */
export function isMisread({ start, end, isUncoloured }: Span, text: string): boolean {
  return !isUncoloured && end - start < LONGEST_NAMED && text.slice(start, end).search(ANYWHERE) >= 0
}
