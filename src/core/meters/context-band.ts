// What fills the context window.

import { columnsOf, fitted, type Line, span, tinted } from '../text/line.ts'
import { formatTokens } from '../text/numbers.ts'

/** These fields of the breakdown that `$.session.usage()` gives. */
export interface Breakdown {
  readonly categories: readonly Category[]
  readonly totalTokens: number
  readonly rawMaxTokens: number
  readonly autoCompactThreshold?: number
  readonly isAutoCompactEnabled: boolean
}

interface Category {
  readonly name: string
  readonly tokens: number
  readonly color: string
  readonly kind: string
}

const BAR = { fewestCells: 10, mostCells: 60 }

/** `override` is CLAUDE_AUTOCOMPACT_PCT_OVERRIDE, which can only bring compaction forward. */
export function fillLine(tokens: number, breakdown: Breakdown, override: string | undefined, columns: number): Line {
  const { rawMaxTokens: window, autoCompactThreshold: usual, isAutoCompactEnabled } = breakdown
  const percent = /^(?:[1-9]\d?|100)$/.test(override?.trim() ?? '') ? Number(override) : undefined
  const own = percent && Math.floor((window * percent) / 100)
  const isOwn = own !== undefined && own <= (usual ?? window)
  const point = isOwn ? own : usual
  const compaction = isAutoCompactEnabled && point ? `compacts at ${formatTokens(point)}` : 'auto-compact off'
  const fill = `${formatTokens(tokens)} of ${formatTokens(window)} · ${Math.round((100 * tokens) / window)}%`
  const setting = isAutoCompactEnabled && isOwn ? ` (your ${percent}% setting)` : ''
  const forms = [` · ${compaction}${setting}`, ` · ${compaction}`, ''].map((end) => [
    span('context ▸ ', 'faint'),
    span(fill, 'strong'),
    span(end),
  ])
  return forms.find((line) => columnsOf(line) <= columns) ?? fitted(forms.at(-1) ?? [], columns)
}

function usedIn({ categories }: Breakdown): Category[] {
  return categories.filter(({ kind, tokens }) => kind === 'used' && tokens > 0)
}

/** Each category has a cell at least, which the largest gives up when the bar is full. */
export function categoryBar(breakdown: Breakdown, columns: number): Line {
  const cells = Math.max(BAR.fewestCells, Math.min(BAR.mostCells, columns))
  const used = usedIn(breakdown).slice(0, cells)
  const window = Math.max(breakdown.rawMaxTokens, breakdown.totalTokens)
  const widths = used.map(({ tokens }) => Math.max(1, Math.min(cells, Math.round((cells * tokens) / window))))
  const free = (): number => widths.reduce((left, width) => left - width, cells)
  while (free() < 0) widths[widths.indexOf(Math.max(...widths))] = Math.max(...widths) - 1
  return [...used.map(({ color }, at) => tinted('█'.repeat(widths[at] ?? 0), color)), span('░'.repeat(free()), 'faint')]
}

export function legendLines(breakdown: Breakdown, columns: number): Line[] {
  const { rawMaxTokens: window, totalTokens } = breakdown
  const words = (name: string, tokens: number): Line[number] => {
    const percent = (100 * tokens) / window
    return span(
      ` ${name.toLowerCase()} ${formatTokens(tokens)} ${percent > 0 && percent < 1 ? '<1' : Math.round(percent)}%`,
    )
  }
  const entries = [
    ...usedIn(breakdown).map(({ name, tokens, color }) => [tinted('■', color), words(name, tokens)]),
    [span('░', 'faint'), words('free', Math.max(0, window - totalTokens))],
  ]
  const lines: Line[] = []
  for (const entry of entries) {
    const longer = [...(lines.at(-1) ?? []), span('  '), ...entry]
    if (lines.length > 0 && columnsOf(longer) <= columns) lines[lines.length - 1] = longer
    else lines.push(fitted(entry, columns))
  }
  return lines
}
