// The line that counts down to the prompt cache's end.

import { columnsOf, fitted, type Line, span, tinted } from '../text/line.ts'
import { formatTokens } from '../text/numbers.ts'
import { formatAge } from '../text/time.ts'
import { LIFETIME_MS, type Lifetime } from '../usage/cache.ts'
import type { Reading } from './reading.ts'

export interface Countdown {
  readonly lifetime: Lifetime
  /** Why that lifetime, unless Claude Code reported it. */
  readonly reason: string | undefined
  /** Undefined until a request has been made with the present context. */
  readonly leftMs: number | undefined
  readonly tokens: number | undefined
}

/** From none of the lifetime left to all of it. */
const COLOURS = [
  [0xdc, 0x26, 0x26],
  [0xd9, 0x77, 0x06],
  [0x16, 0xa3, 0x4a],
]

/** `idleMs` is the time since the last turn, for a host that reports no cache. */
export function countdownOf(reading: Reading, chosen: Lifetime | 'auto', idleMs: number | undefined): Countdown {
  const { cache, limits, context } = reading
  const isSubscribed = limits.some(({ kind }) => kind !== 'spend_limit')
  const lifetime = chosen === 'auto' ? (cache?.lifetime ?? (isSubscribed ? '1h' : '5m')) : chosen
  const assumption = cache ? undefined : `assumed: ${isSubscribed ? 'subscription' : 'API key'}`
  const sinceMs =
    cache?.leftMs === undefined || idleMs === undefined ? idleMs : LIFETIME_MS[cache.lifetime] - cache.leftMs
  return {
    lifetime,
    reason: chosen === 'auto' ? assumption : 'set in options',
    leftMs: sinceMs === undefined ? undefined : LIFETIME_MS[lifetime] - Math.max(0, sinceMs),
    tokens: cache?.tokens ?? context?.tokens,
  }
}

export function blend(shareLeft: number): string {
  const at = 2 * Math.max(0, Math.min(1, shareLeft))
  const [from = [], to = []] = COLOURS.slice(at < 1 ? 0 : 1)
  const mixed = from.map((part, channel) => Math.round(part + ((to[channel] ?? 0) - part) * (at < 1 ? at : at - 1)))
  return `#${mixed.map((part) => part.toString(16).padStart(2, '0')).join('')}`
}

export function countdownLine(
  { lifetime, reason, leftMs, tokens }: Countdown,
  isWorking: boolean,
  columns: number,
): Line {
  const basis = ` (${lifetime} TTL${reason ? `, ${reason}` : ''})`
  const line = (text: string, share: number, ...ends: string[]): Line => {
    const forms = [...ends, ''].map((end) => [
      span('cache ▸ ', 'faint'),
      tinted(text, blend(share)),
      span(end, 'faint'),
    ])
    return forms.find((form) => columnsOf(form) <= columns) ?? fitted(forms.at(-1) ?? [], columns)
  }
  // A tool that runs for longer than the lifetime keeps nothing warm.
  if (isWorking && (leftMs === undefined || leftMs > 0))
    return line('kept warm while Claude works', 1, ...(leftMs === undefined ? [] : [basis]))
  if (leftMs === undefined) return fitted([span('cache ▸ starts with the next message', 'faint')], columns)
  if (leftMs > 0) return line(`${clockOf(leftMs)} left`, leftMs / LIFETIME_MS[lifetime], basis)
  const rewrite = tokens ? ` · the next message rewrites ${formatTokens(tokens)} tokens` : ''
  return line(
    `expired ${formatAge(-leftMs)} ago`,
    0,
    rewrite + basis,
    rewrite,
    tokens ? ` · ${formatTokens(tokens)} to rewrite` : '',
  )
}

function clockOf(ms: number): string {
  const seconds = Math.ceil(ms / 1_000)
  const [hours, minutes] = [Math.floor(seconds / 3_600), Math.floor(seconds / 60) % 60]
  const padded = (count: number): string => String(count).padStart(2, '0')
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`
}
