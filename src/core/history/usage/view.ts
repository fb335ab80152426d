import { bar, type Line, span } from '../../text/line.ts'
import { counted, formatDollars, formatTokens, grouped } from '../../text/numbers.ts'
import { PRICES_DATED } from '../../usage/price-table.ts'
import { promptOf } from '../../usage/tokens.ts'
import { skippedInWords } from '../records.ts'
import { type Column, table } from '../table.ts'
import { paragraph, shownTime } from '../wording.ts'
import type { Grouping, Total, UsageReport } from './report.ts'

export const TITLES: Readonly<Record<Grouping, string>> = {
  day: 'Day',
  session: 'Session',
  project: 'Project',
  model: 'Model',
}
export const FIGURES = ['Requests', 'Input', 'Output', 'Cache read', 'Cache write', 'Cost']

const BAR_CELLS = 12
const WIDE_COLUMNS = 100

export function costInWords({ cost, unpricedRequests }: Total): string {
  return cost === null ? 'unpriced' : formatDollars(cost) + (unpricedRequests > 0 ? '+' : '')
}

export function figuresOf(total: Total): string[] {
  const { requests, input, output, cacheRead, cacheWrite } = total
  return [grouped(requests), ...[input, output, cacheRead, cacheWrite].map(formatTokens), costInWords(total)]
}

/** What bars and charts show: the cost, or the tokens where most requests have no price. */
export function isMeasuredInDollars({ requests, unpricedRequests }: Total): boolean {
  return unpricedRequests * 2 <= requests
}

export function sizeOf(total: Total, inDollars: boolean): number {
  return inDollars ? (total.cost ?? 0) : promptOf(total) + total.output
}

export function notesOn({ totals, unpricedModels, skipped }: UsageReport): string[] {
  const unpriced = `${counted(totals.unpricedRequests, 'request')} of ${unpricedModels.join(', ')}`
  return [
    totals.unpricedRequests > 0 &&
      `Unpriced, and left out of the cost: ${unpriced}. Give a price under [prices] in agent-guard.toml.`,
    skippedInWords(skipped),
    `Costs are at the API's list prices of ${PRICES_DATED}, and are not a bill.`,
  ].filter((note) => typeof note === 'string')
}

export function usageLines(report: UsageReport, room: number): Line[] {
  const { by, rows, totals } = report
  const faint = (note: string): Line[] => paragraph(note, 'faint', room)
  if (rows.length === 0) return [[span('No requests in this period.')], ...notesOn(report).slice(0, -1).flatMap(faint)]
  const inDollars = isMeasuredInDollars(totals)
  const largest = rows.reduce((most, row) => Math.max(most, sizeOf(row, inDollars)), 0)
  const isBySession = by === 'session'
  const columns: Column[] = [
    { title: TITLES[by], shrinksTo: isBySession ? 9 : 20 },
    ...(isBySession
      ? [
          { title: 'Last active', isOptional: true },
          { title: 'Project', shrinksTo: 16, isOptional: true },
        ]
      : []),
    ...FIGURES.map((title) => ({ title, isNumber: true, isOptional: title.startsWith('Cache') })),
    { title: inDollars ? '' : 'Tokens' },
  ]
  const body = rows.map((row) => [
    row.key,
    ...(isBySession ? [shownTime(row.lastActive ?? null).slice(0, 16), row.project ?? ''] : []),
    ...figuresOf(row),
    bar(sizeOf(row, inDollars) / (largest || 1), room < WIDE_COLUMNS ? BAR_CELLS / 2 : BAR_CELLS, 'good'),
  ])
  const total = ['Total', ...(isBySession ? ['', ''] : []), ...figuresOf(totals)].map((text) => [span(text, 'strong')])
  return [...table(columns, [...body, total], room), [], ...notesOn(report).flatMap(faint)]
}
