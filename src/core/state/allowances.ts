// Where there is no dialog, a refusal carries a code with which the user lets that one command through once.

import { digest } from '../text/digest.ts'
import { DAY_MS } from '../text/time.ts'
import { writeLog } from './log.ts'
import { parseRecord, recordText } from './records.ts'
import type { State } from './state.ts'

export interface Refused {
  readonly timeMs: number
  readonly project: string
  readonly command: string
  readonly report: string
}

/** Stands for this exact text, in this folder, with these losses. */
export function codeOf(command: string, cwd: string, losses: readonly string[]): string {
  return digest([cwd, command, ...losses.toSorted()].join('\0')).slice(0, 8)
}

export function offer(state: State, code: string, refused: Omit<Refused, 'timeMs'>): Promise<void> {
  return state.replace('allowances', `${code}.refused`, recordText({ timeMs: state.host.now(), ...refused }))
}

export async function allow(state: State, code: string): Promise<Refused> {
  const refused = /^[0-9a-f]{8}$/.test(code) ? await readFresh(state, `${code}.refused`) : undefined
  if (!refused) throw new Error(`no command was refused with the code ${code} in the last 24 hours, or it was used`)
  await state.replace('allowances', `${code}.allowed`, recordText({ ...refused, timeMs: state.host.now() }))
  await writeLog(state, { project: refused.project, event: 'allow', command: refused.command, code })
  return refused
}

/** True for one caller only, even among several at once. */
export async function useAllowance(state: State, code: string): Promise<boolean> {
  const { host } = state
  if (!(await readFresh(state, `${code}.allowed`))) return false
  const taken = state.path('work', `${host.newId()}.allowed`)
  try {
    await host.rename(state.path('allowances', `${code}.allowed`), taken)
  } catch {
    return false
  }
  await Promise.all([host.remove(taken), host.remove(state.path('allowances', `${code}.refused`))])
  return true
}

async function readFresh(state: State, name: string): Promise<Refused | undefined> {
  const refused = parseRecord<Refused>(await state.read('allowances', name))
  return refused && state.host.now() - refused.timeMs < DAY_MS ? refused : undefined
}
