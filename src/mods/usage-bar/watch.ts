// What the row needs to remember between drawings.

import type { EngineInterface } from 'claude-code'
import { ignore } from '../../core/errors.ts'
import { type Agent, agentsShown } from '../../core/meters/agents.ts'
import { LimitWatch } from '../../core/meters/limits.ts'
import { printable } from '../../core/text/printable.ts'
import { type Moment, measure } from '../meters.ts'

export const TOAST = { timeoutMs: 10_000 }
const NEAR_PERCENT = 80

export const limits = new LimitWatch()

let agents: readonly Agent[] = []
let promptMs = 0
let isDrawn = false
let isNearWarning = false

export async function measureLimits($: EngineInterface): Promise<Moment> {
  const moment = await measure($, Date.now())
  for (const warning of limits.see(moment.reading.limits, moment.nowMs)) $.ui.toast(printable(warning), TOAST)
  isNearWarning = moment.reading.limits.some(({ percent }) => percent >= NEAR_PERCENT)
  return moment
}

export async function listAgents($: EngineInterface): Promise<readonly Agent[]> {
  const listed = await $.agent.list()
  agents = agentsShown(agents, listed, promptMs)
  return agents
}

/** The host says when a limit moves by a point, so it is asked only once a turn, and near a warning. */
export function noteRequest($: EngineInterface, isFirst: boolean): void {
  if (isFirst || isNearWarning) noteMeasure($)
  else redraw($)
}

export function noteMeasure($: EngineInterface): void {
  void measureLimits($).catch(ignore)
  redraw($)
}

export function noteAgents($: EngineInterface): void {
  void listAgents($).catch(ignore)
  redraw($)
}

export function notePrompt($: EngineInterface): void {
  promptMs = Date.now()
  redraw($)
}

export function noteDrawing(): void {
  isDrawn = true
}

/** A row that is hidden, or has no screen, is not asked for again. */
function redraw($: EngineInterface): void {
  if (isDrawn) $.ui.invalidate('ui.render')
  isDrawn = false
}
