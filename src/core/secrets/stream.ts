import { type Redactor, replaced, withoutNumbers } from './redactor.ts'

/** No secret is longer, and nothing further away says that something is one. */
const OVERLAP = 17_000
const BATCH = 1 << 20

/** Redacts a text that comes in pieces, in constant memory. */
export class RedactingStream {
  private passed = ''
  private pending = ''

  /** `spell` turns a marker into the text's own encoding. */
  constructor(
    private readonly redactor: Redactor,
    private readonly spell: (marker: string) => string = (marker) => marker,
  ) {}

  /** Each of these returns what may be passed on. */
  write(piece: string): string {
    this.pending += piece
    return this.pending.length < BATCH ? '' : this.release(this.pending.length - OVERLAP, false)
  }

  /** For when the input has paused, and someone may be watching. */
  flushLines(): string {
    return this.release(this.pending.lastIndexOf('\n') + 1, true)
  }

  end(): string {
    return this.release(this.pending.length, true)
  }

  private release(length: number, isForced: boolean): string {
    if (length === 0) return ''
    const from = this.passed.length
    const text = this.passed + this.pending
    const hidden = this.redactor.hide(text).filter(({ end }) => end > from)
    const cutThrough = hidden.find(({ start, end }) => start > from && start < from + length && end > from + length)
    const to = cutThrough && !isForced ? cutThrough.start : from + length
    const inside = hidden
      .filter(({ start }) => start < to)
      .map((span) => ({
        ...span,
        start: Math.max(0, span.start - from),
        end: span.end - from,
        marker: this.spell(withoutNumbers(span.marker)),
      }))
    this.passed = text.slice(Math.max(0, to - OVERLAP), to)
    this.pending = text.slice(to)
    return replaced(text.slice(from, to), inside)
  }
}
