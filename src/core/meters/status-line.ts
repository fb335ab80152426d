// The meters as one line, from what Claude Code gives a classic status line.

import { type Line, span } from '../text/line.ts'
import { type Fields, fieldsOf } from '../tools.ts'
import type { Prices } from '../usage/prices.ts'
import { promptOf, requestOf } from '../usage/tokens.ts'
import { cacheStatus, rewriting, taxStatus } from './cache-wording.ts'
import { LimitWatch } from './limits.ts'
import { amountOf, type Reading, readingOf } from './reading.ts'
import { rowOf, usageParts } from './usage-row.ts'

/** Prices are asked for only after a rebuild. */
export async function statusLineOf(
  input: Fields,
  prices: () => Promise<Prices>,
  nowMs: number,
  columns: number,
): Promise<Line> {
  const reading = readingOf(asUsage(input), nowMs)
  const { hit_ratio: hitRatio, warm } = fieldsOf(input.prompt_cache)
  const hitRate = amountOf(hitRatio)
  const status =
    hitRate === undefined || hitRate > 1 ? '' : cacheStatus(hitRate, warm === false ? 0 : reading.cache?.leftMs)
  const tax = status && (await taxOf(input, reading, prices))
  const row = rowOf(
    (form) => [
      ...usageParts(reading, new LimitWatch(), nowMs, form),
      status ? [span(status + (form.detail > 1 ? tax : ''))] : [],
    ],
    columns,
  )
  return row.length > 0 ? row : rowOf(() => [[span('no usage yet', 'faint')]], columns)
}

function asUsage(input: Fields): Fields {
  const [context, cache] = [fieldsOf(input.context_window), fieldsOf(input.prompt_cache)]
  const inMs = (seconds: unknown): unknown => (typeof seconds === 'number' ? seconds * 1_000 : seconds)
  const limits = Object.entries(fieldsOf(input.rate_limits)).map(([kind, limit]) => ({
    kind,
    percentUsed: fieldsOf(limit).used_percentage,
    resetsAt: inMs(fieldsOf(limit).resets_at),
  }))
  return {
    // The tokens come first, since the percentage given has been seen to disagree with them.
    context: {
      tokens: promptOf(requestOf('', fieldsOf(context.current_usage))),
      window: context.context_window_size,
      percent: context.used_percentage,
    },
    rateLimits: limits,
    cost: { usd: fieldsOf(input.cost).total_cost_usd },
    promptCache: { ttl: cache.ttl, expiresAt: inMs(cache.expires_at) },
  }
}

/** The input has only the sum of the rebuilds, so they are all priced as the present model's. */
async function taxOf(input: Fields, { cache }: Reading, prices: () => Promise<Prices>): Promise<string> {
  const { misses, miss_recache_tokens: rewritten } = fieldsOf(input.prompt_cache)
  const [count = 0, tokens = 0] = [misses, rewritten].map(amountOf)
  if (count === 0 || !cache) return ''
  const last = { model: String(fieldsOf(input.model).id), isFast: input.fast_mode === true }
  const each = (await prices()).rebuildCostOf(rewriting(tokens / count, cache, last))
  return taxStatus({ count, dollars: (each ?? 0) * count, unpriced: each === undefined ? count : 0 })
}
