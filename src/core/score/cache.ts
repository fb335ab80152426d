// What rebuilding the prompt cache cost.

import { type Asked, type Conversation, MAIN_LOOP } from '../history/events.ts'
import { formatDollars, formatTokens } from '../text/numbers.ts'
import { type Cache, cacheAfter, causesInWords, rebuildCauses } from '../usage/cache.ts'
import { Prices } from '../usage/prices.ts'
import type { Metric } from './metric.ts'

export interface Rebuild {
  readonly atMs: number
  readonly isOfSubagent: boolean
  readonly tokens: number
  readonly causes: readonly string[]
  /** Undefined for a model with no price. */
  readonly cost: number | undefined
  /** Of what the whole conversation cost. */
  readonly share: number
  /** The last call before it. */
  readonly after: string
}

/** Nearly every model has these proportions, so they give an unpriced one its share. */
const STAND_IN = new Prices({ any: { input: 1, output: 5 } })

const ADVICE: readonly (readonly [cause: RegExp, advice: string])[] = [
  [
    /^ttl_expired/,
    'Before a long pause, run /compact; after one, start a new conversation if the old one is not needed.',
  ],
  [
    /^(?:model|effort|fast_mode)_changed/,
    'Choose the model, effort and speed at the start, or switch just after /compact.',
  ],
  [/./, 'Change memory files, tools and MCP servers between conversations rather than in one.'],
]

export function requestsOf({ events }: Conversation): Asked[] {
  return events.filter((event) => event.kind === 'request')
}

export function rebuildsIn(conversation: Conversation, prices: Prices): Rebuild[] {
  const requests = requestsOf(conversation).map(({ request }) => request)
  const isPriced = requests.every((request) => prices.costOf(request) !== undefined)
  const weigh = (request: Asked['request'], what: 'costOf' | 'rebuildCostOf'): number =>
    (isPriced ? prices[what](request) : STAND_IN[what]({ ...request, model: 'any' })) ?? 0
  const whole = requests.reduce((sum, request) => sum + weigh(request, 'costOf'), 0)
  const caches = new Map<string, Cache>()
  const lastCalls = new Map<string, string>()
  const rebuilds: Rebuild[] = []
  for (const event of conversation.events) {
    if (event.kind === 'call') lastCalls.set(event.loop, event.label)
    if (event.kind !== 'request') continue
    const { loop, atMs, request } = event
    const causes = rebuildCauses(event, caches.get(loop))
    caches.set(loop, cacheAfter(event, caches.get(loop)))
    if (!causes) continue
    rebuilds.push({
      atMs,
      isOfSubagent: loop !== MAIN_LOOP,
      tokens: request.cacheWrite,
      causes,
      cost: prices.rebuildCostOf(request),
      share: whole > 0 ? weigh(request, 'rebuildCostOf') / whole : 0,
      after: lastCalls.get(loop) ?? '',
    })
  }
  return rebuilds
}

export const cacheReuse: Metric = {
  id: 'cache_reuse',
  title: 'Cache reuse',
  weight: 2,
  judge({ conversation, rebuilds }) {
    if (!requestsOf(conversation).some(({ request }) => request.cacheRead + request.cacheWrite > 0)) return undefined
    // A compaction has to write a new cache.
    return rebuilds
      .filter(({ causes }) => !causes.includes('compacted'))
      .map(({ share, atMs, after, tokens, cost, causes }) => ({
        share,
        atMs,
        command: after,
        what: `The cache was rebuilt, ${formatTokens(tokens)} tokens${
          cost === undefined ? '' : ` for ${formatDollars(cost)}`
        } (${causesInWords(causes)}).`,
        advice: ADVICE.find(([cause]) => causes.some((one) => cause.test(one)))?.[1] ?? '',
      }))
  },
}
