import type { EngineInterface } from 'claude-code'
import { CHECKPOINT_WAIT_MS, type Conversation, noCheckpoint, type Turn } from '../../core/work/conversation.ts'

/** The checkpoint that is being taken while the model thinks, until a tool call has waited for it. */
let underWay: Promise<void> | undefined
/** The last turn could not even be recorded, so its calls do not each try again. */
let hasFailed = false

export function tell($: EngineInterface, notices: readonly string[]): void {
  for (const notice of notices) $.ui.log(notice)
}

/** Returns at once. */
export function startTurn($: EngineInterface, conversation: Conversation, prompt: string): void {
  const work = async (): Promise<void> => {
    tell($, await conversation.beginTurn(prompt))
    await conversation.checkpoint()
    tell($, await conversation.uncovered(false))
  }
  underWay = work().then(
    () => {
      hasFailed = false
    },
    (error: unknown) => {
      if (!hasFailed) tell($, [noCheckpoint(error)])
      hasFailed = true
    },
  )
}

/** The turn in which a tool call runs. One that comes between turns, from a background agent, starts its own. */
export async function turnOfCall($: EngineInterface, conversation: Conversation): Promise<Turn | undefined> {
  if (!underWay) {
    const turn = await conversation.presentTurn()
    if (turn || hasFailed) return turn
    if (!underWay) startTurn($, conversation, '')
  }
  await waitForCheckpoint($, conversation)
  return conversation.presentTurn()
}

export async function waitForCheckpoint($: EngineInterface, conversation: Conversation): Promise<void> {
  const awaited = underWay
  if (!awaited) return
  const isLate = await new Promise<boolean>((resolve) => {
    const timer = $.clock.after(CHECKPOINT_WAIT_MS, () => resolve(true))
    void awaited.then(() => {
      timer.cancel()
      resolve(false)
    })
  })
  if (underWay === awaited) underWay = undefined
  if (isLate) tell($, await conversation.uncovered(true))
}
