import os from 'node:os'
import path from 'node:path'
import { fromNative, isWithin } from '../../core/paths.ts'
import { commandLine, splitQuoted } from '../../core/shell/quote.ts'
import { type Fields, fieldsOf } from '../../core/tools.ts'
import { PLATFORM } from '../../node/node-host.ts'
import { type Adapter, type Call, type Moment, SYSTEM_SHELL, textOf } from './adapter.ts'
import { callsOfPatch } from './patch.ts'

const MOMENTS: Record<string, Moment> = {
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before',
  PostToolUse: 'after',
  Stop: 'stop',
}
const SHELL_PATCH = /^((?:.*?[\n;&])??[ \t]*)apply_?patch\s(?:[^\n]*\n|\s*['"]?)(\*\*\* Begin Patch.*)/s

export const codex: Adapter = {
  read(event) {
    const moment = MOMENTS[String(event.hook_event_name ?? 'PreToolUse')]
    return {
      moment,
      conversation: event.session_id,
      cwd: event.cwd,
      project: projectAround(String(event.cwd)),
      turn: event.agent_id ? undefined : event.turn_id,
      callId: event.tool_use_id,
      calls: callsOf(event.tool_name, fieldsOf(event.tool_input)),
      result: { text: textOf(event.tool_response), exitCode: undefined },
      message: event.prompt ?? event.last_assistant_message,
      isRetry: event.stop_hook_active === true,
    }
  },

  // Codex drops an answer that has any field which it does not know for that event.
  answer(moment, { objection, hidden, toUser, toAgent }) {
    const hookEventName = moment === 'before' ? 'PreToolUse' : 'PostToolUse'
    if (objection && moment === 'before')
      return { hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: objection } }
    // After a call, the reason of a block takes the result's place.
    const reason = objection ?? hidden
    return {
      ...(reason && { decision: 'block', reason }),
      hookSpecificOutput: toAgent && { hookEventName, additionalContext: toAgent },
      systemMessage: toUser,
    }
  },
}

function callsOf(tool: unknown, input: Fields): Call[] {
  if (tool === 'apply_patch') return callsOfPatch(input.command)
  if (tool === 'view_image') return [{ tool: 'Read', input: { file_path: input.path } }]
  if (!/^(?:Bash|shell|shell_command|exec_command)$/.test(String(tool))) return [{ tool, input }]
  const given = input.command ?? input.cmd
  const command = Array.isArray(given) ? commandLine(given.map(String)) : given
  return [{ tool: SYSTEM_SHELL, input: { command }, folder: input.workdir }, ...callsOfShellPatch(given, input.workdir)]
}

/** Codex reports a lone `apply_patch` command as its tool. In a longer line it is a program, which Codex puts on the PATH. */
function callsOfShellPatch(given: unknown, workdir: unknown): Call[] {
  const text = Array.isArray(given) ? given.join('\n') : textOf(given)
  const [, head = '', patch] = SHELL_PATCH.exec(text) ?? []
  if (patch === undefined) return []
  const [entered = '.'] = splitQuoted(/(?:^|\s)cd (.+)&&\s*$/.exec(head)?.[1] ?? '')
  const folder = path.isAbsolute(entered) ? entered : path.join(typeof workdir === 'string' ? workdir : '.', entered)
  return callsOfPatch(patch).map((call) => ({ ...call, folder }))
}

/** Codex names only the folder of the call, but starts its hooks in the folder of the conversation. */
function projectAround(cwd: string): string | undefined {
  const isInside = (inner: string): boolean =>
    isWithin(fromNative(inner, PLATFORM), fromNative(process.cwd(), PLATFORM))
  return isInside(cwd) && !isInside(os.homedir()) ? process.cwd() : undefined
}
