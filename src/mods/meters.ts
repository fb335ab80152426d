// What the meters share in a mod.

import type { EngineInterface, Timer } from 'claude-code'
import { type Reading, readingOf } from '../core/meters/reading.ts'

export interface Moment {
  readonly reading: Reading
  readonly nowMs: number
  readonly missCauses: readonly string[]
}

export async function measure($: EngineInterface): Promise<Moment> {
  const [usage, nowMs] = await Promise.all([$.session.usage(), $.clock.now()])
  return { reading: readingOf(usage, nowMs), nowMs, missCauses: usage.promptCache?.lastMissCauses ?? [] }
}

/** Its band has the context's size and the cache's countdown, which the others then leave out. */
export async function isContextMeterShown($: EngineInterface): Promise<boolean> {
  return (await $.state.get({ plugin: 'context-meter', key: 'isShown' })).value === true
}

let alarm: Timer | undefined

/** A mod has one alarm. Without a time, it is only cancelled. */
export function setAlarm($: EngineInterface, inMs: number | undefined, wake: () => void): void {
  alarm?.cancel()
  alarm = inMs === undefined ? undefined : $.clock.after(Math.max(1, Math.ceil(inMs)), wake)
}

/** Only drawing asks for the next redraw, so a band that is hidden does no work. */
export function redrawIn($: EngineInterface, ms: number | undefined): void {
  setAlarm($, ms, () => $.ui.invalidate('ui.render'))
}
