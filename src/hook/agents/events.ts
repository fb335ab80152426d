// What an adapter has read, as the events that Claude Code would have sent.

import path from 'node:path'
import { CannotTell } from '../../core/limits.ts'
import { digest } from '../../core/text/digest.ts'
import type { Call, Reading, Result } from './adapter.ts'

export function classicEventsOf(reading: Reading): object[] {
  const { moment, conversation, cwd, turn, calls, result, message, isRetry } = reading
  const origin = { session_id: conversation, cwd, prompt_id: turn }
  if (moment === 'prompt') return [{ ...origin, hook_event_name: 'UserPromptSubmit', prompt: message }]
  if (moment === 'stop')
    return [{ ...origin, hook_event_name: 'Stop', stop_hook_active: isRetry, last_assistant_message: message }]
  // A result may hold a secret though its call stands for none.
  return (moment === 'after' && calls.length === 0 ? [{ tool: 'unknown', input: {} }] : calls).map((call) => ({
    ...origin,
    ...placed(call, cwd),
    // Not every agent numbers its calls, and the events before and after one must be paired.
    tool_use_id: digest(JSON.stringify([reading.callId, call])),
    ...(moment === 'after' && result ? endingOf(result) : { hook_event_name: 'PreToolUse' }),
  }))
}

function placed({ tool, input, folder }: Call, cwd: unknown): object {
  if (folder != null && typeof folder !== 'string') throw new CannotTell("the call's folder is not text")
  const within = folder ? resolved(folder, cwd) : cwd
  return { cwd: within, tool_name: tool, tool_input: { ...input, file_path: resolved(input.file_path, within) } }
}

function resolved(given: unknown, from: unknown): unknown {
  return typeof given === 'string' && typeof from === 'string' && path.isAbsolute(from) && !given.startsWith('~')
    ? path.resolve(from, given)
    : given
}

/** Unlike Claude Code, these agents let a failed call's result be replaced, so it is given as a result too. */
function endingOf({ text, exitCode }: Result): object {
  const tool_response = { stdout: text, isExitUnknown: exitCode === undefined }
  return exitCode
    ? { hook_event_name: 'PostToolUseFailure', tool_response, error: `Exit code ${exitCode}\n${text}` }
    : { hook_event_name: 'PostToolUse', tool_response }
}
