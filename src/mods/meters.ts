// What the meters share in a mod.

import type { EngineInterface, Timer } from 'claude-code'
import { type Reading, readingOf } from '../core/meters/reading.ts'

export interface Moment {
  readonly reading: Reading
  readonly nowMs: number
  readonly missCauses: readonly string[]
}

/** Each question to the host costs the next tool call time, so a caller that knows the time gives it. */
export async function measure($: EngineInterface, knownMs?: number): Promise<Moment> {
  const [usage, nowMs] = await Promise.all([$.session.usage(), knownMs ?? $.clock.now()])
  return { reading: readingOf(usage, nowMs), nowMs, missCauses: usage.promptCache?.lastMissCauses ?? [] }
}

/** Its band has the context's size and the cache's countdown, which the others then leave out. */
export async function isContextMeterShown($: EngineInterface): Promise<boolean> {
  return (await $.state.get({ plugin: 'context-meter', key: 'isShown' })).value === true
}

let alarm: { readonly timer: Timer; readonly dueMs: number } | undefined

/** A mod has one alarm, and one that is due sooner stands. Without a time, it is cancelled. */
export function setAlarm($: EngineInterface, inMs: number | undefined, wake: () => void): void {
  const dueMs = performance.now() + (inMs ?? 0)
  if (alarm && inMs !== undefined && alarm.dueMs <= dueMs) return
  alarm?.timer.cancel()
  alarm = undefined
  if (inMs === undefined) return
  const timer = $.clock.after(Math.max(1, Math.ceil(inMs)), () => {
    alarm = undefined
    wake()
  })
  alarm = { timer, dueMs }
}

/** Only drawing asks for the next redraw, so a band that is hidden does no work. */
export function redrawIn($: EngineInterface, ms: number | undefined): void {
  setAlarm($, ms, () => $.ui.invalidate('ui.render'))
}
