/** A stretch of text that is a secret. */
export interface Span {
  readonly start: number
  readonly end: number
  /** What its marker calls it. */
  readonly name: string
  /** Set when it is a value that the vault holds. */
  readonly spelling?: 'whole' | 'encoded' | 'part' | undefined
  /** Found with the colour codes taken out. */
  readonly isUncoloured?: boolean
}

export type Stretch = [start: number, end: number]

const TRUST = { whole: 3, encoded: 2, part: 0 }

/** In order, with those that overlap made one, under the name that says most. */
export function merged(spans: Span[]): Span[] {
  const trust = ({ spelling }: Span): number => (spelling ? TRUST[spelling] : 1)
  const all: Span[] = []
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = all.at(-1)
    if (!last || span.start >= last.end) all.push(span)
    else
      all[all.length - 1] = {
        ...(trust(span) > trust(last) ? span : last),
        start: last.start,
        end: Math.max(last.end, span.end),
      }
  }
  return all
}
