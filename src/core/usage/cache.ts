// Tells when a request built the prompt cache again instead of reading it, and why.

import { HOUR_MS, MINUTE_MS } from '../text/time.ts'
import { modelName } from './prices.ts'
import type { Request } from './tokens.ts'

export type Lifetime = '5m' | '1h'

export const LIFETIME_MS: Readonly<Record<Lifetime, number>> = { '5m': 5 * MINUTE_MS, '1h': HOUR_MS }

export const SMALLEST_REBUILD = 2_000

/** One request of the main conversation or of one subagent. Each of them has a cache of its own. */
export interface Step {
  readonly request: Request
  readonly atMs: number
  readonly effort?: string | undefined
  readonly followsCompaction?: boolean
}

/** What a step left behind. */
export interface Cache extends Step {
  readonly lifetime: Lifetime
}

export function cacheAfter(step: Step, before: Cache | undefined): Cache {
  const { cacheWrite, cacheWrite1h } = step.request
  const written = cacheWrite1h * 2 > cacheWrite ? '1h' : '5m'
  return { ...step, lifetime: cacheWrite === 0 && before ? before.lifetime : written }
}

/** The causes of a rebuild, by Claude Code's names where it has one. Undefined if the step was no rebuild. */
export function rebuildCauses(step: Step, before: Cache | undefined): string[] | undefined {
  const { cacheRead, cacheWrite, model } = step.request
  if (!before || cacheWrite < SMALLEST_REBUILD) return undefined
  if (cacheRead * 2 >= before.request.cacheRead + before.request.cacheWrite) return undefined
  const causes = [
    step.followsCompaction && 'compacted',
    modelName(model) !== modelName(before.request.model) && 'model_changed',
    step.effort !== before.effort && 'effort_changed',
    Boolean(step.request.isFast) !== Boolean(before.request.isFast) && 'fast_mode_changed',
    step.atMs - before.atMs > LIFETIME_MS[before.lifetime] && `ttl_expired_${before.lifetime}`,
  ].filter((cause) => typeof cause === 'string')
  return causes.length > 0 ? causes : ['prefix_changed']
}

const WORDS = new Map([
  ['compacted', 'compaction'],
  ['ttl_expired_5m', 'idle past the 5m TTL'],
  ['ttl_expired_1h', 'idle past the 1h TTL'],
  ['prefix_changed', 'prompt prefix changed (a memory file, tools or MCP servers)'],
  ['likely_server_side', 'probably dropped by the server'],
  ['cache_scope_or_ttl_changed', 'cache scope or TTL changed'],
  ['unknown', 'cause unknown'],
])

export function causesInWords(causes: readonly string[]): string {
  return causes.map((cause) => WORDS.get(cause) ?? cause.replaceAll('_', ' ')).join(', ')
}
