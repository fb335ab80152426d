import { State } from '../core/state/state.ts'
import { UNDO_LIMIT_MS } from '../core/undo/command.ts'
import { Workplace } from '../core/workplace.ts'
import { PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'

export function findState(): Promise<State> {
  return State.find(writingHost(), PLATFORM)
}

/** The project around the working folder. */
export async function workplaceHere(): Promise<Workplace> {
  const cwd = process.cwd()
  return Workplace.open(await findState(), { cwd, project: cwd, platform: PLATFORM }, {}, UNDO_LIMIT_MS)
}
