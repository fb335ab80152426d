import type { EngineInterface, RenderElement } from 'claude-code'
import { categoryBar, fillLine, legendLines } from '../../core/meters/context-band.ts'
import { countdownLine, countdownOf } from '../../core/meters/countdown.ts'
import { fitted, span } from '../../core/text/line.ts'
import { redrawIn } from '../alarm.ts'
import { type Action, columnsOfActions, drawn, type Kit, withActions } from '../drawing.ts'
import { measure } from '../meters.ts'
import { COMPACTING, compact } from './compact.ts'
import { meter } from './watch.ts'

interface Room {
  readonly bodyColumns: number
  readonly maxRows: number
  readonly isWorking: boolean
}

/** The bar and the legend are drawn only where this many rows are left beside the legend's. */
const ROWS_BESIDE_LEGEND = 6
const TICK_MS = 1_000

export async function drawBand($: EngineInterface, kit: Kit, room: Room): Promise<RenderElement | undefined> {
  const { bodyColumns: columns, maxRows, isWorking } = room
  const { breakdown, override, answeredMs, notice, settings } = meter
  if (!breakdown) return undefined
  const { reading, nowMs } = await measure($)
  const countdown = countdownOf(reading, settings.cacheTtl, answeredMs === undefined ? undefined : nowMs - answeredMs)
  const { leftMs } = countdown
  const isCounting = leftMs !== undefined && leftMs > -60 * TICK_MS
  redrawIn($, isCounting || isWorking ? TICK_MS : leftMs === undefined ? undefined : 30 * TICK_MS)

  const canCompact = !isWorking && reading.context !== undefined && notice !== COMPACTING
  const actions: Action[] = canCompact
    ? [{ key: 'compact', label: 'Compact', hotkey: 'c', onPress: () => compact($) }]
    : []
  const tokens = reading.context?.tokens ?? breakdown.totalTokens
  const legend = legendLines(breakdown, columns)
  const lines = [
    ...(maxRows >= ROWS_BESIDE_LEGEND + legend.length ? [categoryBar(breakdown, columns), ...legend] : []),
    countdownLine(countdown, isWorking, columns),
    ...(notice ? [fitted([span(notice, 'warning')], columns)] : []),
  ]
  const first = withActions(fillLine(tokens, breakdown, override, columns - columnsOfActions(actions)), actions, kit)
  return kit.Box({ flexDirection: 'column', children: [first, drawn(lines, kit)] })
}
