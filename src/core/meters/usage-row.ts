// The row of bars, for usage-bar and the status line.

import { bar, columnsOf, fitted, type Line, span, type Tone } from '../text/line.ts'
import { formatDollars, formatTokens, grouped } from '../text/numbers.ts'
import { formatSpan } from '../text/time.ts'
import { formatPercent, inTime, type LimitWatch, labelOf, nameOf, resetInWords, WARNING_PERCENT } from './limits.ts'
import type { Reading } from './reading.ts'

/** How much a row shows. */
export interface Form {
  readonly cells: number
  /** From 0, the bare figures, to `FULL`. */
  readonly detail: number
}

const FULL = 3

/** A further one shows only near its end. */
const LIMITS_SHOWN = 2
const FORMS: readonly Form[] = [
  { cells: 10, detail: FULL },
  { cells: 10, detail: 2 },
  { cells: 5, detail: FULL },
  { cells: 5, detail: 2 },
  { cells: 5, detail: 1 },
  { cells: 0, detail: 2 },
  { cells: 0, detail: 1 },
  { cells: 0, detail: 0 },
]

/** The fullest form that fits on one line. */
export function rowOf(partsIn: (form: Form) => readonly Line[], columns: number): Line {
  let row: Line = []
  for (const form of FORMS) {
    row = partsIn(form)
      .filter((part) => part.length > 0)
      .flatMap((part, at) => (at === 0 ? part : [span('  '), ...part]))
    if (columnsOf(row) <= columns) return row
  }
  return fitted(row, columns)
}

export function usageParts(reading: Reading, watch: LimitWatch, nowMs: number, { cells, detail }: Form): Line[] {
  const { context, limits } = reading
  const shown = limits.filter(({ percent }, at) => at < LIMITS_SHOWN || percent >= WARNING_PERCENT)
  const tokens = context?.tokens && detail === FULL ? [span(` ${formatTokens(context.tokens)}`, 'faint')] : []
  return [
    context ? [...gauge('ctx', context.percent, cells), ...tokens] : [],
    ...shown.map((limit) => {
      const fullInMs = watch.fullInMs(limit, nowMs)
      return [
        ...gauge(labelOf(limit), limit.percent, cells),
        ...(limit.resetsAtMs && detail > 0 ? [span(` ↻${formatSpan(limit.resetsAtMs - nowMs)}`, 'faint')] : []),
        ...(fullInMs !== undefined && detail > 1 ? [span(` full ${inTime(fullInMs)}`, 'warning')] : []),
      ]
    }),
    reading.dollars ? [span(costOf(reading))] : [],
  ]
}

function gauge(label: string, percent: number, cells: number): Line {
  const tone: Tone = percent < 60 ? 'good' : percent < 85 ? 'warning' : 'bad'
  return [
    percent >= WARNING_PERCENT ? span(`⚠ ${label} `, 'alarm') : span(`${label} `),
    ...(cells > 0 ? [...bar(percent / 100, cells, tone), span(' ')] : []),
    span(formatPercent(percent), tone),
  ]
}

function costOf({ dollars = 0, isCostGuessed }: Reading): string {
  return `${isCostGuessed ? '~' : ''}${formatDollars(dollars)}`
}

export function detailsOf(reading: Reading, watch: LimitWatch, nowMs: number): string[] {
  const { context: { tokens, window } = {}, limits, dollars, isCostGuessed } = reading
  const ofLimits = limits.map((limit) => {
    const fullInMs = watch.fullInMs(limit, nowMs)
    const used = Number.parseInt(formatPercent(limit.percent), 10)
    const figures = [`${used}% used`, `${Math.max(0, 100 - used)}% left`, ...resetInWords(limit, nowMs)]
    const pace = fullInMs === undefined ? '' : ` At this pace it runs out ${inTime(fullInMs)}.`
    return `${nameOf(limit).replace(/^./, (first) => first.toUpperCase())}: ${figures.join(', ')}.${pace}`
  })
  const basis = isCostGuessed ? 'with an unpriced model counted as another' : 'at API prices'
  return [
    ...(tokens && window
      ? [`Context: ${grouped(tokens)} of ${grouped(window)} tokens, ${grouped(Math.max(0, window - tokens))} left.`]
      : []),
    ...(limits.length > 0 ? ofLimits : ['No plan limits are reported, as with an API key.']),
    ...(dollars ? [`Cost: ${costOf(reading)} ${basis}.`] : []),
  ]
}
