import { buildCommand } from '@stricli/core'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { Machine, SCOPES, type Scope } from '../install/machine.ts'
import { carryOut } from './carry-out.ts'
import { toggle } from './flags.ts'
import { described } from './help.ts'
import { inspectHere } from './here.ts'

interface Flags {
  agent: Agent
  scope: Scope
  hooks: boolean
  yes: boolean
}

export const install = buildCommand({
  docs: {
    brief: 'Turn the guards on, or upgrade them',
    fullDescription: described(
      'Copies this build to a place of its own, and has the agent run it: as mods in a Claude Code that can,\nand otherwise as classic hooks. It shows what it will change, and asks. Running it again upgrades.',
      ['install', 'install blast-guard secret-guard', 'install --hooks --scope project', 'install --agent codex --yes'],
    ),
  },
  parameters: {
    flags: {
      agent: { kind: 'enum', values: AGENTS, default: 'claude', brief: 'The agent to guard' },
      scope: { kind: 'enum', values: SCOPES, default: 'user', brief: 'All your projects, or only this one' },
      hooks: toggle('Use classic hooks, even where mods would run'),
      yes: toggle('Do not ask'),
    },
    aliases: { y: 'yes' },
    positional: {
      kind: 'array',
      parameter: { parse: String, brief: 'The mods to install, if not all', placeholder: 'MOD' },
    },
  },
  async func({ agent, scope, hooks, yes }: Flags, ...mods: string[]): Promise<void> {
    // Its atomic writer takes over Ctrl-C once it is loaded, which the other commands can do without.
    const { planInstall } = await import('../install/install.ts')
    const machine = await Machine.around(await inspectHere())
    await carryOut(() => planInstall({ agent, scope, wantsHooks: hooks, mods }, machine), yes)
  },
})
