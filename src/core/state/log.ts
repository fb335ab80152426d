import { addRecords, readRecords } from './records.ts'
import type { State } from './state.ts'

/** How a hold ended. `allowed` is by `jackline allow`, and `unattended` by the option of that name. */
export type Answer = 'approved' | 'declined' | 'refused' | 'allowed' | 'unattended'

export interface LogEntry {
  /** ISO 8601, in UTC. */
  readonly time: string
  readonly project: string
  readonly event: 'hold' | 'save' | 'vanish' | 'undo' | 'allow'
  readonly answer?: Answer | undefined
  readonly command?: string | undefined
  readonly rules?: readonly string[] | undefined
  /** What was at stake, or what was restored. */
  readonly what?: string | undefined
  readonly snapshot?: string | undefined
  /** The code with which `jackline allow` lets a refused command through. */
  readonly code?: string | undefined
  readonly conversation?: string | undefined
}

/** Never rejects: a log that cannot be written is no reason to change a verdict. */
export async function writeLog(state: State, entry: Omit<LogEntry, 'time'>): Promise<void> {
  const time = new Date(state.host.now()).toISOString()
  await state
    .prepare()
    .then(() => addRecords(state, 'log', time.slice(0, 10), [{ time, ...entry }]))
    .catch(() => {})
}

/** Oldest first. */
export async function readLog(state: State): Promise<LogEntry[]> {
  const entries = await readRecords<LogEntry>(state, 'log', await state.list('log'))
  return entries.sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
}
