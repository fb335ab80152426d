// A plan's usage windows: their names, their pace, and the warning near their end.

import { DAY_MS, formatSpan, HOUR_MS, MINUTE_MS } from '../text/time.ts'
import type { Limit } from './reading.ts'

export const WARNING_PERCENT = 90

const KINDS = new Map([
  ['five_hour', { label: '5h', name: '5-hour limit', lengthMs: 5 * HOUR_MS }],
  ['seven_day', { label: '7d', name: '7-day limit', lengthMs: 7 * DAY_MS }],
  ['spend_limit', { label: 'Spend', name: 'spend limit', lengthMs: undefined }],
])
/** As shares of a window's length. A pace over less time is noise, and over more it is not the present one. */
const PACE = { shortest: 1 / 30, longest: 1 / 5 }
/** Readings of one window may differ a little in when it resets. */
const RESET_JITTER_MS = 5 * MINUTE_MS

export function labelOf({ kind }: Limit): string {
  return KINDS.get(kind)?.label ?? kind.replaceAll('_', ' ')
}

export function nameOf(limit: Limit): string {
  return KINDS.get(limit.kind)?.name ?? `${labelOf(limit)} limit`
}

export function isSameWindow(one: Limit, other: Limit): boolean {
  return one.kind === other.kind && Math.abs((one.resetsAtMs ?? 0) - (other.resetsAtMs ?? 0)) < RESET_JITTER_MS
}

/** Never rounds up to a warning's or a limit's figure. */
export function formatPercent(percent: number): string {
  const rounded = Math.round(percent)
  return `${rounded > percent && (rounded === WARNING_PERCENT || rounded === 100) ? rounded - 1 : rounded}%`
}

export function resetInWords({ resetsAtMs }: Limit, nowMs: number): string[] {
  return resetsAtMs === undefined ? [] : [`resets ${inTime(resetsAtMs - nowMs)}`]
}

export function inTime(ms: number): string {
  return formatSpan(ms) === 'now' ? 'now' : `in ${formatSpan(ms)}`
}

export class LimitWatch {
  private samples: (Limit & { readonly atMs: number })[] = []
  private warned: Limit[] = []

  /** Returns a warning for each window that has come near its end, once. */
  see(limits: readonly Limit[], nowMs: number): string[] {
    const isOver = (old: Limit): boolean => limits.some((limit) => limit.kind === old.kind && !isSameWindow(limit, old))
    this.samples = this.samples.filter((sample) => !isOver(sample) && sample.atMs <= nowMs)
    // With no reset time, only a fall shows that a new window has begun.
    const hasFallen = (old: Limit): boolean =>
      old.resetsAtMs === undefined && limits.some(({ kind, percent }) => kind === old.kind && percent < WARNING_PERCENT)
    this.warned = this.warned.filter((old) => !isOver(old) && !hasFallen(old))
    return limits.flatMap((limit) => {
      if (this.samples.findLast(({ kind }) => kind === limit.kind)?.percent !== limit.percent)
        this.samples.push({ ...limit, atMs: nowMs })
      if (limit.percent < WARNING_PERCENT || this.warned.some(({ kind }) => kind === limit.kind)) return []
      this.warned.push(limit)
      return [`⚠ ${nameOf(limit)} at ${formatPercent(limit.percent)}`, ...resetInWords(limit, nowMs)].join(', ')
    })
  }

  /** Undefined unless the present pace uses it up before it resets. Until there are readings, that is the window's mean pace. */
  fullInMs({ kind, percent, resetsAtMs }: Limit, nowMs: number): number | undefined {
    const lengthMs = KINDS.get(kind)?.lengthMs
    if (lengthMs === undefined || resetsAtMs === undefined || percent >= 100) return undefined
    const own = this.samples.filter((sample) => sample.kind === kind)
    const horizonMs = nowMs - lengthMs * PACE.longest
    const atHorizon = own.findLast(({ atMs }) => atMs <= horizonMs)
    const since = [
      atHorizon && { ...atHorizon, atMs: horizonMs },
      own[0],
      { percent: 0, atMs: resetsAtMs - lengthMs },
    ].find((sample) => sample && nowMs - sample.atMs >= lengthMs * PACE.shortest)
    if (!since || percent <= since.percent) return undefined
    const fullInMs = ((100 - percent) * (nowMs - since.atMs)) / (percent - since.percent)
    return nowMs + fullInMs < resetsAtMs ? fullInMs : undefined
  }
}
