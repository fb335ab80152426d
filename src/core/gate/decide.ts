// Takes a command that would lose something to running or refusal.

import { type Examination, examine } from '../guard/judge.ts'
import { refusal } from '../guard/report/refusal.ts'
import { discardSnapshot } from '../undo/store.ts'
import { Case } from './case.ts'
import { declined, type Reply } from './consent.ts'

import type { Admission, Arrival } from './gate.ts'

/** With the verdict's own time, this stays far below a hook's timeout, after which the command would run unsaved. */
const SAVE_LIMIT_MS = 8_000
/** Someone who has approved a loss can wait for it to be saved. */
const APPROVED_LIMIT_MS = 60_000

export async function decide(examination: Examination, arrival: Arrival): Promise<Admission> {
  const held = new Case(arrival, examination)
  if (held.isFinal) {
    await held.log({ event: 'hold', answer: 'refused' })
    return { refusal: refusal(await held.report(), 'final') }
  }
  if (await held.isOwnWork()) {
    const snapshot = await held.saveWhole(SAVE_LIMIT_MS)
    if (snapshot) return held.letThrough('save', undefined, snapshot)
  }
  if (await held.useAllowance()) return held.letThrough('hold', 'allowed', await held.saveWhatFits(SAVE_LIMIT_MS))

  const reply = arrival.ask ? await arrival.ask(await held.question(SAVE_LIMIT_MS)) : ({ kind: 'nobody' } as const)
  if (reply.kind === 'approved') return runApproved(held, arrival)
  if (reply.kind !== 'nobody') return decline(held, reply)

  const snapshot = (await held.mayRunUnattended()) ? await held.saveWhole(SAVE_LIMIT_MS) : undefined
  if (snapshot) return held.letThrough('hold', 'unattended', snapshot)
  await held.weigh()
  const code = await held.offerAllowance()
  await held.log({ event: 'hold', answer: 'refused', code })
  return { refusal: refusal(await held.report(), 'unasked', code) }
}

async function runApproved(asked: Case, arrival: Arrival): Promise<Admission> {
  // The dialog may have been open for hours, so what is saved is what is there now.
  const examination = await examine(arrival)
  const held = examination.findings.length > 0 ? new Case(arrival, examination) : asked
  const snapshot = held === asked ? undefined : await held.saveWhatFits(APPROVED_LIMIT_MS)
  if (asked.gap !== undefined || held.gap === undefined) return held.letThrough('hold', 'approved', snapshot)
  // The user was promised an undo, so they are asked again.
  if (snapshot) await discardSnapshot(await arrival.state(), snapshot).catch(() => {})
  const reply = (await arrival.ask?.(await held.question(SAVE_LIMIT_MS))) ?? { kind: 'nobody' }
  return reply.kind === 'approved' ? runApproved(held, arrival) : decline(held, reply)
}

async function decline(held: Case, reply: Reply): Promise<Admission> {
  await held.log({ event: 'hold', answer: 'declined' })
  return { refusal: declined(await held.report(), reply) }
}
