import fs from 'node:fs'
import { buildCommand } from '@stricli/core'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { answerAgent } from '../hook/agents/answer.ts'
import { main as runHook } from '../hook/main.ts'
import { HANDED_OVER } from '../hook/turns.ts'
import { described } from './help.ts'

const SHELL_EVENT = `echo '{"tool_name":"Bash","tool_input":{"command":"git reset --hard"}}'`

function readEvent(): string {
  return process.env[HANDED_OVER] ?? fs.readFileSync(0, 'utf8')
}

export const hook = buildCommand({
  docs: {
    brief: 'Run every guard as a classic hook: the event on stdin, the answer on stdout',
    fullDescription: described(
      "Reads one of the agent's hook events, and answers in that agent's format. jackline install sets it up.",
      [`${SHELL_EVENT} | jackline hook`, 'hook --agent gemini < event.json'],
    ),
  },
  parameters: { flags: { agent: { kind: 'enum', values: AGENTS, default: 'claude', brief: 'Whose event it is' } } },
  async func({ agent }: { agent: Agent }): Promise<void> {
    process.exitCode = await answerAgent(agent, readEvent())
  },
})

function partCommand(
  part: 'guard' | 'shield',
  brief: string,
  fullDescription: string,
): ReturnType<typeof buildCommand> {
  const func = async (): Promise<void> => {
    process.exitCode = await runHook(part, readEvent())
  }
  return buildCommand({ func, parameters: {}, docs: { brief, fullDescription } })
}

export const guard = partCommand(
  'guard',
  'Run the command guard alone as a classic hook',
  described("Reads one of Claude Code's hook events. A hold prints a denial, and a pass prints nothing. Exits 0.", [
    `${SHELL_EVENT} | jackline guard`,
  ]),
)

export const shield = partCommand(
  'shield',
  'Refuse calls that would print a secret, as a classic hook: exit 2 and the reason',
  described("Reads one of Claude Code's hook events. A refusal is exit 2, with the reason on stderr.", [
    `echo '{"tool_name":"Read","tool_input":{"file_path":".env"}}' | jackline shield`,
  ]),
)
