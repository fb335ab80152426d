import type { EngineInterface, Timer } from 'claude-code'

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
