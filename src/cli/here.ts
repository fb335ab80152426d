import { Inspection } from '../core/guard/inspection.ts'
import { Deadline } from '../core/limits.ts'
import { State } from '../core/state/state.ts'
import { UNDO_LIMIT_MS } from '../core/undo/command.ts'
import { Workplace } from '../core/workplace.ts'
import { nodeHost, PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'

export function findState(): Promise<State> {
  return State.find(writingHost(), PLATFORM)
}

/** The project around the working folder. */
export async function workplaceHere(): Promise<Workplace> {
  return Workplace.around(await findState(), await inspectHere(), {})
}

export async function inspectHere(): Promise<Inspection> {
  const [host, cwd] = [nodeHost(), process.cwd()]
  const inspection = await Inspection.open(
    host,
    { cwd, project: cwd, platform: PLATFORM },
    new Deadline(host.now, UNDO_LIMIT_MS),
  )
  if (!inspection) throw new Error(`the folder ${cwd} is not there`)
  return inspection
}
