// List prices in US dollars per million tokens. Nothing was checked against a bill.
//
// Sources:
//   page     platform.claude.com/docs/en/about-claude/pricing, as of 2026-08-21
//   excerpt  later excerpts of Anthropic's pricing and model pages
//   copy     third-party copies of the pricing page that agree, the latest of 2026-11-23

export const PRICES_DATED = '2026-11-23'

export interface Price {
  readonly input: number
  readonly output: number
  /** Unless given, a tenth of `input`. */
  readonly cacheRead?: number
  /** Unless given, 1.25 times `input`. */
  readonly cacheWrite5m?: number
  /** Unless given, twice `input`. */
  readonly cacheWrite1h?: number
}

export interface Listed extends Price {
  /** What each price is multiplied by in fast mode. */
  readonly fast?: number
  /** The same for a prompt of more tokens than `over`. */
  readonly long?: { readonly over: number; readonly times: number }
}

export const PRICE_TABLE: readonly (readonly [models: string, price: Listed, source: string])[] = [
  ['fable-5.2', { input: 8, output: 40, cacheRead: 0.2 }, 'copy'],
  ['fable-5.1 mythos-5.1', { input: 10, output: 50, cacheRead: 0.25 }, 'excerpt'],
  ['fable-5 mythos-5', { input: 10, output: 50 }, 'page'],
  ['opus-5.5', { input: 4, output: 20, cacheRead: 0.2, fast: 2 }, 'excerpt; fast mode: copy'],
  ['opus-5 opus-4.8', { input: 5, output: 25, fast: 2 }, 'page'],
  ['opus-4.7 opus-4.6 opus-4.5', { input: 5, output: 25 }, 'page'],
  ['opus-4.1 opus-4', { input: 15, output: 75 }, 'page'],
  ['sonnet-5.5', { input: 2, output: 10, cacheRead: 0.1 }, 'excerpt; cache: copy'],
  ['sonnet-5', { input: 2, output: 10 }, 'page'],
  ['sonnet-4.6 sonnet-4.5 sonnet-4', { input: 3, output: 15 }, 'page'],
  ['haiku-5.5', { input: 0.1, output: 0.5, long: { over: 100_000, times: 5 } }, 'excerpt; cache and long: copy'],
  ['haiku-4.5', { input: 1, output: 5 }, 'page'],
  ['haiku-3.5', { input: 0.8, output: 4 }, 'page'],
]

/** Asking for an answer from the United States costs this much more, from this version on. */
export const US_ONLY = { times: 1.1, fromVersion: 4.6 }
