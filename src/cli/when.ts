import { DAY_MS, HOUR_MS, localTime, MINUTE_MS } from '../core/text/time.ts'

const UNITS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS }

/** In the user's time zone. A date alone is its start for `--since` and its end for `--until`. */
export function timeOf(text: string, flag: 'since' | 'until' = 'since'): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([mhd])$/.exec(text) ?? []
  if (amount) return Date.now() - Number(amount) * (UNITS[unit] ?? 0)
  const [, year, month, day, time] = /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d.*))?$/.exec(text) ?? []
  const date = `${year}-${month}-${day}`
  const noon = Date.parse(`${date}T12:00`)
  const ms = time ? Date.parse(`${date}T${time}`) : new Date(noon).setHours(flag === 'since' ? 0 : 24)
  // The 31st of February would be read as a day in March.
  if (Number.isNaN(ms) || !localTime(noon).startsWith(date))
    throw new Error(`--${flag} takes 30m, 12h, 7d or a date such as 2027-01-04, not "${text}"`)
  return ms
}
