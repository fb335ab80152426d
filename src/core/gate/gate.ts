// Takes a command from its verdict to running or refusal. The mod and the classic hook differ only in how they ask.

import { examine, type Request } from '../guard/judge.ts'
import type { Values } from '../policy/settings.ts'
import type { Snapshot } from '../undo/format.ts'
import type { Conversation } from '../work/conversation.ts'
import { isObserved, observe } from '../work/observe.ts'
import type { Asking } from './consent.ts'

export interface Arrival extends Request, Asking {
  readonly conversation: Conversation | undefined
  readonly pluginOptions: Values
}

export interface Admission {
  /** Set when the command may not run. */
  readonly refusal?: string
  /** One line for both the user and the agent. */
  readonly notice?: string | undefined
  readonly snapshot?: Snapshot | undefined
}

export async function admit(arrival: Arrival): Promise<Admission> {
  const examination = await examine(arrival)
  const admission =
    examination.findings.length === 0 ? {} : await (await import('./decide.ts')).decide(examination, arrival)
  const { conversation } = arrival
  if (conversation && admission.refusal === undefined) {
    await examination
      .withSteps(isObserved, async (steps, inspection) => {
        const notes = await observe(steps, inspection)
        if (notes.length > 0) await conversation.note(notes)
      })
      .catch(() => {})
  }
  return admission
}
