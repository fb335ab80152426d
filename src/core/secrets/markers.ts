// Puts values back where an edit has markers. They come only from the file that is being edited.

import { groupBy } from '../batches.ts'
import { type Hidden, type Redactor, replaced, withoutNumbers } from './redactor.ts'

/** `‹hidden: NAME›` is how docs speak of a marker, and stands for nothing. */
const MARKER = /‹hidden(?:: (?!NAME›)[^›\n]{1,300})?›/g

export class UnknownMarker extends Error {
  constructor(marker: string, why: string) {
    super(`${marker} stands for a hidden value, and ${why}`)
  }
}

export function markerIn(text: string): string | undefined {
  return text.match(MARKER)?.[0]
}

interface Held extends Hidden {
  readonly value: string
  /** The marker without its number. */
  readonly plain: string
}

/** A file, as the agent was shown it. */
export class MaskedFile {
  private readonly held: readonly Held[]
  private readonly byMarker: Map<string, Held[]>
  private readonly masked: string
  private readonly text: string

  constructor(saved: string, redactor: Redactor) {
    // The host shows and edits a file with plain line ends.
    const text = saved.replaceAll('\r\n', '\n')
    this.text = text
    this.held = redactor.hide(text).map((span) => ({
      ...span,
      value: text.slice(span.start, span.end),
      plain: withoutNumbers(span.marker),
    }))
    this.byMarker = groupBy(this.held, ({ plain }) => plain)
    this.masked = replaced(
      text,
      this.held.map((span) => ({ ...span, marker: span.plain })),
    )
  }

  restoreEdit(from: string, to: string): { from: string; to: string } {
    const markers = from.match(MARKER)?.filter((marker) => !this.text.includes(marker)) ?? []
    const [first] = markers
    if (first === undefined) return { from, to: this.restore(to, false) }
    const places = this.placesOf(withoutNumbers(from))
    const numbered = places.filter((place) => place.every(({ marker }, at) => marker === markers[at]))
    const readings = (some: readonly Held[][]): number =>
      new Set(some.map((place) => place.map(({ value }) => value).join('\0'))).size
    // A marker without a number may be the first of a part that was shown, so it settles nothing.
    const [place] =
      readings(places) === 1 ? places : readings(numbered) === 1 && / #\d/.test(String(markers)) ? numbered : []
    if (!place) {
      throw new UnknownMarker(
        first,
        places.length > 0
          ? 'fits several here: take in more of the text around it'
          : 'this text with it is not in the file',
      )
    }
    const values = new Map(markers.map((marker, at) => [marker, place[at]?.value ?? marker]))
    let next = 0
    return {
      from: from.replace(MARKER, (marker) => (values.has(marker) ? (place[next++]?.value ?? marker) : marker)),
      to: this.restore(to, false, values),
    }
  }

  /** Numbers can be relied on only in a text that was made from the whole file. */
  restore(text: string, isWhole: boolean, known: ReadonlyMap<string, string> = new Map()): string {
    return text.replace(MARKER, (marker: string, at: number) => {
      const settled = known.get(marker) ?? (this.text.includes(marker) ? marker : undefined)
      if (settled !== undefined) return settled
      const candidates = this.byMarker.get(withoutNumbers(marker)) ?? []
      const lead = leadOf(text, at)
      const choices = [
        candidates,
        candidates.filter(({ start }) => leadOf(this.text, start) === lead),
        isWhole ? candidates.filter((held) => held.marker === marker) : [],
      ]
      const [held] = choices.find((some) => new Set(some.map(({ value }) => value)).size === 1) ?? []
      if (held) return held.value
      throw new UnknownMarker(
        marker,
        candidates.length > 0 ? 'fits several in this file' : 'this file does not hold it',
      )
    })
  }

  /** The hidden values inside each stretch of the masked file that reads like this. */
  private placesOf(wanted: string): Held[][] {
    let shift = 0
    const starts = this.held.map(({ start, end, plain }) => {
      const masked = start + shift
      shift += plain.length - (end - start)
      return masked
    })
    const places: Held[][] = []
    let first = 0
    for (let at = this.masked.indexOf(wanted); at >= 0; at = this.masked.indexOf(wanted, at + wanted.length)) {
      while ((starts[first] ?? at) < at) first++
      let last = first
      while ((starts[last] ?? Number.POSITIVE_INFINITY) < at + wanted.length) last++
      places.push(this.held.slice(first, last))
    }
    return places
  }
}

/** What stands before a place on its line. */
function leadOf(text: string, at: number): string {
  return (
    text
      .slice(Math.max(0, at - 200), at)
      .split('\n')
      .at(-1)
      ?.trim() ?? ''
  )
}
