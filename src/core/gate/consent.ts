// Asks the user about a call that loses nothing by itself, so that there is nothing to save.

import { refusal } from '../guard/report/refusal.ts'
import { offer, useAllowance } from '../state/allowances.ts'
import { type Answer, writeLog } from '../state/log.ts'
import type { State } from '../state/state.ts'

export type Reply = { kind: 'approved' | 'declined' | 'nobody' } | { kind: 'wrote'; text: string }

export interface Asking {
  readonly state: () => Promise<State>
  /** Undefined where there is no dialog. */
  readonly ask: ((question: string) => Promise<Reply>) | undefined
}

export interface Matter {
  readonly report: string
  /** The call, in one line. */
  readonly command: string
  readonly what: string
  readonly rule: string
  readonly project: string
  readonly code: string
}

export function declined(report: string, reply: Reply): string {
  return refusal(report, 'declined') + (reply.kind === 'wrote' ? `\nThey wrote: ${reply.text}` : '')
}

/** Returns the refusal, or undefined if the user lets it through. */
export async function askConsent(
  { report, command, what, rule, project, code }: Matter,
  asking: Asking,
): Promise<string | undefined> {
  const state = await asking.state().catch(() => undefined)
  const log = async (answer: Answer, offered?: string): Promise<undefined> => {
    if (state) await writeLog(state, { project, event: 'hold', answer, command, what, rules: [rule], code: offered })
  }
  if (state && (await useAllowance(state, code).catch(() => false))) return log('allowed')
  const reply = (await asking.ask?.(`${report}\nGo ahead?`)) ?? { kind: 'nobody' }
  if (reply.kind === 'approved') return log('approved')
  if (reply.kind !== 'nobody') return (await log('declined')) ?? declined(report, reply)
  const offered =
    state &&
    (await offer(state, code, { project, command, report }).then(
      () => code,
      () => undefined,
    ))
  await log('refused', offered)
  return refusal(report, 'unasked', offered)
}
