// What Claude Code reports of a conversation's usage. A figure that cannot be right is left out.

import { type Fields, fieldsOf } from '../tools.ts'
import { LIFETIME_MS, type Lifetime } from '../usage/cache.ts'

export interface Context {
  readonly percent: number
  readonly tokens?: number
  readonly window?: number
}

export interface Limit {
  readonly kind: string
  /** May pass 100. */
  readonly percent: number
  readonly resetsAtMs: number | undefined
}

export interface PromptCache {
  readonly lifetime: Lifetime
  /** Negative once it has expired, and undefined when nothing is cached. */
  readonly leftMs: number | undefined
  /** Undefined from a compaction to the next response. */
  readonly tokens: number | undefined
}

export interface Reading {
  readonly context: Context | undefined
  readonly limits: readonly Limit[]
  readonly dollars: number | undefined
  /** Claude Code priced a model that it does not know as another. */
  readonly isCostGuessed: boolean
  readonly cache: PromptCache | undefined
}

export function amountOf(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value < 1e15 ? value : undefined
}

/** From the fields of a mod's `$.session.usage()`. */
export function readingOf(usage: Fields, nowMs: number): Reading {
  const cost = fieldsOf(usage.cost)
  return {
    context: contextOf(fieldsOf(usage.context)),
    limits: [usage.rateLimits].flat().flatMap((limit) => limitOf(fieldsOf(limit), nowMs) ?? []),
    dollars: amountOf(cost.usd),
    isCostGuessed: cost.hasUnknownPrice === true,
    cache: cacheOf(fieldsOf(usage.promptCache), nowMs),
  }
}

function contextOf(context: Fields): Context | undefined {
  const [tokens, window, percent] = [context.tokens, context.window, context.percent].map(amountOf)
  if (tokens && window) return { tokens, window, percent: (100 * tokens) / window }
  return percent ? { percent } : undefined
}

function limitOf({ kind, percentUsed, resetsAt }: Fields, nowMs: number): Limit | undefined {
  const percent = amountOf(percentUsed)
  const resetsAtMs = amountOf(typeof resetsAt === 'string' ? Date.parse(resetsAt) : resetsAt)
  // Once a window has reset, its reading is about the one before.
  if (percent === undefined || (resetsAtMs !== undefined && resetsAtMs <= nowMs)) return undefined
  return { kind: String(kind), percent, resetsAtMs }
}

function cacheOf({ ttl, expiresAt, recacheTokens }: Fields, nowMs: number): PromptCache | undefined {
  if (ttl !== '5m' && ttl !== '1h') return undefined
  const expiresAtMs = amountOf(expiresAt)
  // A clock that was put back adds no time.
  const leftMs = expiresAtMs === undefined ? undefined : Math.min(LIFETIME_MS[ttl], expiresAtMs - nowMs)
  return { lifetime: ttl, leftMs, tokens: amountOf(recacheTokens) }
}
