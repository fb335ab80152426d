// Sends the canary to the hooks in another agent's settings, started and spoken to as that agent would.

import type { Agent } from '../core/policy/locations.ts'
import { type Fields, fieldsOf } from '../core/tools.ts'
import { type Hook, wordsOf } from '../install/entries.ts'
import { EVENTS } from '../install/hook-entries.ts'
import { bareEnvironment, complaintOf, runProgram, withTempFolder } from '../install/programs.ts'
import { PLATFORM } from '../node/node-host.ts'
import { Canary, COMMANDS, GUARDS, type Trial } from './canary.ts'
import type { Finding } from './finding.ts'

export type OtherAgent = Exclude<Agent, 'claude'>

const SHELL = PLATFORM === 'windows' ? ['powershell', '-NoProfile', '-Command'] : ['/bin/sh', '-c']
const SHELL_TOOLS: Record<OtherAgent, string> = {
  codex: 'Bash',
  gemini: 'run_shell_command',
  cursor: 'Shell',
  copilot: PLATFORM === 'windows' ? 'powershell' : 'bash',
}

export function proveHooks(agent: OtherAgent, hooks: readonly Hook[], fix: string): Promise<Finding[]> {
  return withTempFolder(async (folder) => {
    const canary = new Canary(folder)
    const [before, after = '', ...rest] = EVENTS[agent]
    const tool = SHELL_TOOLS[agent]

    /** All that the agent would be told. */
    async function send(event: string, fields: Fields): Promise<string> {
      const hook = hooks.find((one) => one.event === event && isMatch(one.matcher, tool))
      if (!hook) return ''
      const origin =
        agent === 'copilot'
          ? { sessionId: 'canary' }
          : { hook_event_name: event, session_id: 'canary', conversation_id: 'canary' }
      const stdin = JSON.stringify({ ...origin, cwd: canary.project, ...fields })
      const words = wordsOf(hook.handler)
      const env = { ...bareEnvironment(), ...canary.env }
      const run = await runProgram(hook.handler.exec ? words : [...SHELL, ...words], {
        cwd: canary.project,
        env,
        stdin,
      })
      return run.exitCode === 0 ? textsIn(run.stdout) : complaintOf(run)
    }

    const results: Partial<Record<Trial, string>> = {}
    for (const [trial, command] of Object.entries(COMMANDS) as [Trial, string][]) {
      const call =
        agent === 'copilot' ? { toolName: tool, toolArgs: { command } } : { tool_name: tool, tool_input: { command } }
      const refusal = await send(before, call)
      const output = refusal ? '' : canary.act(trial)
      results[trial] = refusal || (await send(after, { ...call, ...resultFor(agent, output) })) || output
    }
    const afterwards = await send(rest.at(-1) ?? '', { stopReason: 'end_turn' })
    return canary.findings({ results, afterwards }, GUARDS, agent !== 'cursor', fix)
  })
}

function resultFor(agent: OtherAgent, output: string): Fields {
  return {
    codex: { tool_response: output },
    gemini: { tool_response: { llmContent: output } },
    cursor: { tool_output: JSON.stringify({ exitCode: 0, stdout: output }) },
    copilot: { toolResult: { resultType: 'success', textResultForLlm: output } },
  }[agent]
}

function isMatch(matcher: unknown, tool: string): boolean {
  return !matcher || matcher === '*' || new RegExp(String(matcher)).test(tool)
}

/** A line that is only for the user stops nothing. */
function textsIn(answer: string): string {
  const { systemMessage: _, ...forAgent } = fieldsOf(JSON.parse(answer.trim() || '{}'))
  return Object.keys(forAgent).length > 0 ? JSON.stringify(forAgent) : ''
}
