import type { Inspection } from '../core/guard/inspection.ts'
import { State } from '../core/state/state.ts'
import { UNDO_LIMIT_MS } from '../core/undo/command.ts'
import { Workplace } from '../core/workplace.ts'
import { inspectFrom } from '../node/inspect.ts'
import { nodeHost, PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'

export function findState(): Promise<State> {
  return State.find(writingHost(), PLATFORM)
}

/** The project around the working folder. */
export async function workplaceHere(): Promise<Workplace> {
  return Workplace.around(await findState(), await inspectHere(), {})
}

export function inspectHere(cwd = process.cwd()): Promise<Inspection> {
  return inspectFrom([cwd], cwd, nodeHost(), UNDO_LIMIT_MS)
}
