// What the meters share in a mod.

import type { EngineInterface } from 'claude-code'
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
