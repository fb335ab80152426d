// `jackline hook --agent NAME`: every guard, for an agent other than Claude Code.

import { cannotTell } from '../../core/guard/judge.ts'
import { refusal } from '../../core/guard/report/refusal.ts'
import type { Agent } from '../../core/policy/locations.ts'
import { fieldsOf } from '../../core/tools.ts'
import { writingHost } from '../../node/writing-host.ts'
import { parseObject } from '../event.ts'
import { main, respondTo } from '../main.ts'
import type { Response } from '../respond.ts'
import { HANDED_OVER } from '../turns.ts'
import type { Adapter, Outcome, Reading } from './adapter.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { cursor } from './cursor.ts'
import { classicEventsOf } from './events.ts'
import { gemini } from './gemini.ts'

const ADAPTERS: Record<Exclude<Agent, 'claude'>, Adapter> = { codex, gemini, cursor, copilot }

/** Writes the agent's answer to its event, and returns the exit code. */
export async function answerAgent(agent: Agent, event: string): Promise<number> {
  // A checkpoint that is handed over comes in Claude Code's words already.
  if (agent === 'claude' || HANDED_OVER in process.env) return main('hook', event)
  const adapter = ADAPTERS[agent]
  const answer = JSON.stringify(await answerTo(event, adapter))
  if (answer !== '{}' || adapter.isNeverSilent)
    await new Promise((resolve) => process.stdout.write(`${answer}\n`, resolve))
  return 0
}

async function answerTo(event: string, adapter: Adapter): Promise<object> {
  try {
    const reading = adapter.read(parseObject(event.trimStart(), 'the hook event'))
    return reading.moment ? adapter.answer(reading.moment, await outcomeOf(reading)) : {}
  } catch (error) {
    return adapter.answer('before', { objection: refusal(cannotTell(error).report, 'unasked') })
  }
}

async function outcomeOf(reading: Reading): Promise<Outcome> {
  // In the environment, so that a process which takes over a checkpoint has it too.
  if (reading.project) process.env.CLAUDE_PROJECT_DIR = reading.project
  const responses: Response[] = []
  for (const event of classicEventsOf(reading)) {
    const response = await respondTo(JSON.stringify(event), 'hook', writingHost())
    if (response.refusal && reading.moment === 'before') return { objection: response.refusal }
    responses.push(response)
  }
  const linesOf = (pick: (response: Response) => unknown): string | undefined =>
    [...new Set(responses.flatMap(pick).filter(Boolean))].join('\n') || undefined
  return {
    objection: linesOf(({ sendBack }) => sendBack),
    hidden: linesOf(({ output }) => fieldsOf(output).stdout),
    toUser: linesOf(({ toUser }) => toUser),
    toAgent: linesOf(({ toAgent, afterword }) => toAgent ?? afterword),
  }
}
