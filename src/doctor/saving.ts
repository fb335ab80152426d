// Whether what is lost can be saved: that takes the state folder, git and tar.

import fs from 'node:fs'
import { messageOf } from '../core/errors.ts'
import { ancestorsOf, child } from '../core/paths.ts'
import { FOLDERS, State } from '../core/state/state.ts'
import { Workplace } from '../core/workplace.ts'
import type { Machine } from '../install/machine.ts'
import { isOnPath } from '../install/programs.ts'
import { PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'
import { type Finding, off, ok } from './finding.ts'

export async function savingFindings(env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding[]> {
  const missing = ['git', 'tar'].filter((program) => !isOnPath(program))
  return [
    await stateFinding(env, machine),
    ...missing.map((program) =>
      off(`there is no ${program} on the PATH, so losses cannot be saved`, `Install ${program}.`),
    ),
  ]
}

async function stateFinding(env: NodeJS.ProcessEnv, machine: Machine): Promise<Finding> {
  const fix = 'Make it a folder that you can write to, or set JACKLINE_HOME to one outside your projects.'
  try {
    const state = await State.find(writingHost(env), PLATFORM)
    const code = FOLDERS.map((folder) => writeErrorIn(state.path(folder))).find(Boolean)
    const shown = machine.show(state.root)
    if (code)
      return off(`the state folder ${shown} cannot be written (${code}), so nothing can be saved or undone`, fix)
    await Workplace.around(state, machine.inspection, {})
    return ok(`snapshots can be saved in ${shown}`)
  } catch (error) {
    return off(`the state folder cannot be used: ${messageOf(error)}`, fix)
  }
}

/** By really writing, in the folder or else where it would be made: permissions alone miss a full or read-only disk. */
function writeErrorIn(folder: string): string | undefined {
  const probe = child(ancestorsOf(folder).find((one) => fs.existsSync(one)) ?? folder, `.jackline-${process.pid}`)
  try {
    try {
      fs.writeFileSync(probe, 'probe')
    } finally {
      if (fs.existsSync(probe)) fs.rmSync(probe)
    }
    return undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}
