import { buildCommand } from '@stricli/core'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { Machine, SCOPES, type Scope } from '../install/machine.ts'
import { carryOut } from './carry-out.ts'
import { toggle } from './flags.ts'
import { described } from './help.ts'
import { findState, inspectHere } from './here.ts'

interface Flags {
  agent?: Agent
  scope?: Scope
  all: boolean
  purge: boolean
  yes: boolean
}

export const uninstall = buildCommand({
  docs: {
    brief: 'Remove what install added',
    fullDescription: described(
      "Takes Jackline's entries out of your settings and this project's, and leaves the rest as it was.\nThe installed copy goes with the last of them. Snapshots stay, unless you add --purge.",
      ['uninstall', 'uninstall --agent gemini --scope project', 'uninstall --all --purge --yes'],
    ),
  },
  parameters: {
    flags: {
      agent: { kind: 'enum', values: AGENTS, optional: true, brief: 'The agent, if not Claude Code' },
      scope: { kind: 'enum', values: SCOPES, optional: true, brief: "Only your settings, or only this project's" },
      all: toggle('Every agent and every project'),
      purge: toggle('Also delete all snapshots, logs and trust'),
      yes: toggle('Do not ask'),
    },
    aliases: { y: 'yes' },
  },
  async func({ agent, scope, all, purge, yes }: Flags): Promise<void> {
    if (all && (agent || scope)) throw new Error('--all takes no --agent and no --scope')
    const { planUninstall } = await import('../install/uninstall.ts')
    const machine = await Machine.around(await inspectHere())
    // A state folder that cannot be found must not keep the hooks in place.
    const state = await (purge ? findState() : findState().catch(() => undefined))
    const scopes = scope ? [scope] : machine.scopes
    await carryOut(
      () => planUninstall({ agent: all ? undefined : (agent ?? 'claude'), scopes, purges: purge }, machine, state),
      yes,
    )
  },
})
