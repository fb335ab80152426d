// One pass over a text finds every place where some finder has reason to look. A pattern of its own for each finder
// would cost as much as this whole pass.

import type { KeyNames } from './named-values.ts'
import type { Span } from './span.ts'

export interface Scan {
  readonly text: string
  /** A letter beyond ASCII may look like another here, so these only say where to look in the text. */
  readonly bytes: Uint8Array
  readonly keys: KeyNames
  readonly spans: Span[]
  /** Searches a text that was decoded from this one. */
  readonly findIn: (text: string) => Span[]
}

export interface Finder {
  /** What may start a find. Only the first four letters count, in either case, and all digits are alike. */
  readonly hints: readonly string[]
  /** Looks at a place that fits a hint, and returns where to go on from. `reached` is what it returned last. */
  lookAt(at: number, scan: Scan, reached: number): number
}

const KINDS = 32
const GRAM_MASK = KINDS ** 4 - 1

export class Sieve {
  /** The kinds of two letters, by their bytes. */
  private readonly pairs = new Uint16Array(256 << 8)
  /** For each four kinds of letter in a row, a bit for each finder that wants to look there. */
  private readonly wanted = new Uint8Array(KINDS ** 4)
  /** The same for three, so that one step can rule out two places. */
  private readonly mayBeWanted = new Uint8Array(KINDS ** 3)

  constructor(private readonly finders: readonly Finder[]) {
    const kinds = new Uint8Array(256)
    const letters = [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => letter + letter.toUpperCase())
    for (const [at, alike] of [...letters, '0123456789', '_-', '/', ':', '\\\x1b'].entries()) {
      for (const letter of alike) kinds[letter.charCodeAt(0)] = at + 1
    }
    const firsts = Uint16Array.from(kinds, (first) => first * KINDS)
    const rows = Array.from({ length: KINDS }, (_, second) => firsts.map((first) => first + second))
    for (let code = 0; code < 256; code++) this.pairs.set(rows[kinds[code] as number] ?? [], code << 8)
    for (const [bit, { hints }] of finders.entries()) {
      for (const hint of new Set(hints.map((one) => one.slice(0, 4)))) {
        let first = 0
        for (let at = 0; at < 4; at++) first = first * KINDS + (kinds[hint.charCodeAt(at)] ?? 0)
        const last = first + KINDS ** (4 - hint.length)
        for (let gram = first; gram < last; gram++) this.wanted[gram] = (this.wanted[gram] as number) | (1 << bit)
        this.mayBeWanted.fill(1, first >> 5, ((last - 1) >> 5) + 1)
      }
    }
  }

  /** With `only`, the other finders stay out. */
  run(scan: Scan, places: readonly number[], only = this.finders): void {
    const { finders } = this
    const reached = finders.map(() => 0)
    const allowed = only.reduce((bits, finder) => bits | (1 << finders.indexOf(finder)), 0)
    for (let next = 0; next < places.length; next += 2) {
      const at = places[next] as number
      for (let bits = (places[next + 1] as number) & allowed; bits !== 0; bits &= bits - 1) {
        const bit = 31 - Math.clz32(bits & -bits)
        const from = reached[bit] as number
        if (at >= from) reached[bit] = (finders[bit] as Finder).lookAt(at, scan, from)
      }
    }
  }

  /** Each place, followed by the bits of those who want it. */
  placesIn(bytes: Uint8Array, length: number): number[] {
    const { pairs, wanted, mayBeWanted } = this
    const letters = new Uint16Array(bytes.buffer)
    const places: number[] = []
    for (let at = 0, gram = 0, count = length >> 1; at <= count; at++) {
      gram = ((gram << 10) | (pairs[letters[at] as number] as number)) & GRAM_MASK
      if (((mayBeWanted[gram >> 5] as number) | (mayBeWanted[gram & 0x7fff] as number)) === 0) continue
      const next = ((gram << 5) | ((pairs[letters[at + 1] as number] as number) >> 5)) & GRAM_MASK
      if (wanted[gram] !== 0) places.push(at * 2 - 2, wanted[gram] as number)
      if (wanted[next] !== 0) places.push(at * 2 - 1, wanted[next] as number)
    }
    return places
  }
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at
  return sticky.exec(text)
}
