// Follows a conversation's requests, and keeps the status line and its countdown up to date.

import type { EngineInterface, TurnStepInput, TurnUsage } from 'claude-code'
import { ignore } from '../../core/errors.ts'
import { CacheLog, MAIN } from '../../core/meters/cache-log.ts'
import { cacheStatus, cacheSummary, expiryToast, rebuildToast, taxStatus } from '../../core/meters/cache-wording.ts'
import type { PromptCache } from '../../core/meters/reading.ts'
import { MINUTE_MS } from '../../core/text/time.ts'
import { LIFETIME_MS, SMALLEST_REBUILD } from '../../core/usage/cache.ts'
import { readPrices } from '../../core/usage/own-prices.ts'
import { Prices } from '../../core/usage/prices.ts'
import { hitRateOf, promptOf, type Request, requestOf } from '../../core/usage/tokens.ts'
import { setAlarm } from '../alarm.ts'
import { isContextMeterShown, type Moment, measure } from '../meters.ts'
import { inspectProject } from '../project.ts'

export const CACHE_METER = {
  name: 'cache-meter',
  description: "Show this conversation's cache hits, rebuilds and cost",
}

const TOAST = { timeoutMs: 8_000 }
const LARGE_CACHE_TOKENS = 50_000
const WARNING_MS = { '5m': MINUTE_MS, '1h': 5 * MINUTE_MS }

let log = new CacheLog()
let prices = new Prices()
let cache: PromptCache | undefined
let shown: string | undefined
let hasWarned = false
let isCompacted = false
let isCountedElsewhere = false
/** Requests are counted in the order in which they ended. */
let counting: Promise<unknown> = Promise.resolve()

export function startOver($: EngineInterface): void {
  log = new CacheLog()
  cache = undefined
  show($, undefined)
  setAlarm($, undefined, ignore)
}

export async function summary($: EngineInterface): Promise<string> {
  await counting
  return cacheSummary(log, (await measure($)).reading)
}

export function noteCompaction($: EngineInterface, loop: string): void {
  counting = counting
    .then(() => {
      log.noteCompaction(loop)
      isCompacted ||= loop === MAIN
      return showStatus($)
    })
    .catch(ignore)
}

export function noteStep($: EngineInterface, step: TurnStepInput, usage: TurnUsage, sentMs: Promise<number>): void {
  const request = requestOf(usage.model, usage)
  if (promptOf(request) === 0) return
  // A question to the host would hold up the tool call that follows, and a plain hit raises none.
  const isPlainHit = step.index > 0 && request.cacheWrite < SMALLEST_REBUILD
  const asked = step.agentId === undefined && !isPlainHit ? measure($).catch(ignore) : undefined
  counting = Promise.all([sentMs, asked, log, counting])
    .then(([atMs, moment, itsLog]) => (itsLog === log ? count($, step, request, atMs, moment) : undefined))
    .catch(ignore)
}

async function count(
  $: EngineInterface,
  step: TurnStepInput,
  request: Request,
  atMs: number,
  moment: Moment | undefined,
): Promise<void> {
  const { agentId: loop = MAIN, effort, index } = step
  if (loop === MAIN && index === 0)
    [prices, isCountedElsewhere] = await Promise.all([pricesHere($).catch(() => prices), isContextMeterShown($)])
  const lifetime = log.caches.get(MAIN)?.lifetime
  const rebuild = log.add(loop, { request, atMs, effort: effort?.toString() }, moment?.missCauses, prices)
  if (rebuild) $.ui.toast(rebuildToast(rebuild), TOAST)
  if (lifetime === '1h' && log.caches.get(MAIN)?.lifetime === '5m')
    $.ui.toast('The cache now lasts 5 minutes, where it lasted an hour.', TOAST)
  if (loop === MAIN) {
    hasWarned = isCompacted = false
    const renewed = cache?.leftMs === undefined ? cache : { ...cache, leftMs: LIFETIME_MS[cache.lifetime] }
    cache = moment ? cacheAt(moment) : renewed
  }
  showCache($)
}

async function pricesHere($: EngineInterface): Promise<Prices> {
  const inspection = await inspectProject($)
  return inspection ? readPrices(inspection) : prices
}

export async function showStatus($: EngineInterface): Promise<void> {
  isCountedElsewhere = await isContextMeterShown($)
  cache = cacheAt(await measure($))
  showCache($)
}

/** As the host reports it, or else as the last request left it. */
function cacheAt({ reading, nowMs }: Moment): PromptCache | undefined {
  const last = log.caches.get(MAIN)
  if (reading.cache || !last) return reading.cache
  const tokens = last.request.cacheRead + last.request.cacheWrite
  const leftMs = tokens === 0 ? undefined : LIFETIME_MS[last.lifetime] - Math.max(0, nowMs - last.atMs)
  return { lifetime: last.lifetime, leftMs, tokens }
}

function showCache($: EngineInterface): void {
  const [hitRate, last] = [hitRateOf(log.tokens), log.caches.get(MAIN)]
  if (hitRate === undefined || !last || !cache) return
  const leftMs = isCompacted ? undefined : cache.leftMs
  show($, cacheStatus(hitRate, isCountedElsewhere ? undefined : leftMs) + taxStatus(log.tax))

  const isWarm = leftMs !== undefined && leftMs > 0
  if (isWarm && !hasWarned && leftMs <= WARNING_MS[cache.lifetime] && (cache.tokens ?? 0) >= LARGE_CACHE_TOKENS) {
    hasWarned = true
    $.ui.toast(expiryToast(cache, last.request, prices), TOAST)
  }
  setAlarm($, isWarm ? leftMs % MINUTE_MS || MINUTE_MS : undefined, () => void showStatus($).catch(ignore))
}

function show($: EngineInterface, text: string | undefined): void {
  if (text !== shown) $.ui.status(text)
  shown = text
}
