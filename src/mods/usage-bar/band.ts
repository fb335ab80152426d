import type { EngineInterface, RenderElement } from 'claude-code'
import { agentDots, agentLines, isLive } from '../../core/meters/agents.ts'
import { detailsOf, rowOf, usageParts } from '../../core/meters/usage-row.ts'
import { span } from '../../core/text/line.ts'
import { printable } from '../../core/text/printable.ts'
import { redrawIn } from '../alarm.ts'
import { type Action, columnsOfActions, drawn, type Kit, withActions } from '../drawing.ts'
import { isContextMeterShown, measure } from '../meters.ts'
import { choice, choose, openAgents } from './command.ts'
import { limits, listAgents, noteDrawing } from './watch.ts'

const PULSE_MS = 1_000
const RESET_TICK_MS = 30_000

export async function drawBand($: EngineInterface, kit: Kit, columns: number): Promise<RenderElement | undefined> {
  if (choice.isHidden) return undefined
  noteDrawing()
  const [{ reading, nowMs }, agents, hasContextBand] = await Promise.all([
    measure($),
    listAgents($),
    isContextMeterShown($),
  ])
  redrawIn($, agents.some(isLive) ? PULSE_MS : RESET_TICK_MS)
  const actions: Action[] = [
    {
      key: 'more',
      label: choice.isExpanded ? 'less' : 'more',
      onPress: () => choose($, { isExpanded: !choice.isExpanded }),
    },
    ...(agents.length > 0 ? [{ key: 'agents', label: 'agents', onPress: () => openAgents($) }] : []),
    { key: 'hide', label: '×', onPress: () => choose($, { isHidden: true }) },
  ]
  const shown = hasContextBand ? { ...reading, context: undefined } : reading
  const isPulseLow = Math.floor(nowMs / PULSE_MS) % 2 === 1
  const row = rowOf(
    (form) => [...usageParts(shown, limits, nowMs, form), agentDots(agents, isPulseLow, form)],
    columns - columnsOfActions(actions),
  )
  if (row.length === 0 && !choice.isExpanded) return undefined
  const details = choice.isExpanded ? detailsOf(reading, limits, nowMs) : []
  const sentences = details.map((text) => kit.Text({ dimColor: true, children: printable(text) }))
  const first = withActions(row.length > 0 ? row : [span('no usage yet', 'faint')], actions, kit)
  return kit.Box({ flexDirection: 'column', children: [first, ...sentences] })
}

export async function drawPane($: EngineInterface, kit: Kit, columns: number): Promise<RenderElement> {
  noteDrawing()
  const agents = await listAgents($)
  if (agents.some(isLive)) redrawIn($, PULSE_MS)
  return drawn(agentLines(agents, columns), kit)
}
