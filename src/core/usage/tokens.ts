import { type Fields, fieldsOf } from '../tools.ts'

/** What one request used, or the sum of several. */
export interface Tokens {
  readonly input: number
  readonly output: number
  readonly cacheRead: number
  readonly cacheWrite: number
  /** The part of `cacheWrite` that is kept for an hour. The rest is kept for five minutes. */
  readonly cacheWrite1h: number
}

export interface Request extends Tokens {
  readonly model: string
  readonly isFast?: boolean
  /** Answered in the United States on request, which costs more. */
  readonly isUsOnly?: boolean
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 }

/** From the API's `usage`, in a transcript, a mod or the status line. A figure that is no count is 0. */
export function requestOf(model: string, usage: Fields): Request {
  const count = (value: unknown): number => (typeof value === 'number' && value > 0 && value < 2 ** 53 ? value : 0)
  const cacheWrite = count(usage.cache_creation_input_tokens)
  const forAnHour = usage.ephemeral_1h_input_tokens ?? fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens
  return {
    model,
    input: count(usage.input_tokens),
    output: count(usage.output_tokens),
    cacheRead: count(usage.cache_read_input_tokens),
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, count(forAnHour)),
    isFast: usage.speed === 'fast',
    isUsOnly: usage.inference_geo === 'us',
  }
}

export function sumOf(one: Tokens, other: Tokens): Tokens {
  return {
    input: one.input + other.input,
    output: one.output + other.output,
    cacheRead: one.cacheRead + other.cacheRead,
    cacheWrite: one.cacheWrite + other.cacheWrite,
    cacheWrite1h: one.cacheWrite1h + other.cacheWrite1h,
  }
}

export function promptOf({ input, cacheRead, cacheWrite }: Tokens): number {
  return input + cacheRead + cacheWrite
}

/** The share of the prompts that came from the cache. */
export function hitRateOf(tokens: Tokens): number | undefined {
  return promptOf(tokens) > 0 ? tokens.cacheRead / promptOf(tokens) : undefined
}
