import path from 'node:path'
import { CannotTell } from '../core/limits.ts'

const SHELL_TOOL = /^\s*(?:Bash|Monitor)?\s*$/i

export interface ShellCall {
  command: string
  cwd: string | undefined
}

/** The shell command in a classic hook event. Undefined for an event that is about something else. */
export function shellCallIn(text: string): ShellCall | undefined {
  const event = parseObject(text, 'the hook event')
  const { hook_event_name: name, tool_name: tool, tool_input: input, cwd } = event
  for (const [field, value] of Object.entries({ hook_event_name: name, tool_name: tool, cwd })) {
    if (value != null && typeof value !== 'string') throw new CannotTell(`the hook event's ${field} is not text`)
  }
  if ((name && name !== 'PreToolUse') || !SHELL_TOOL.test(String(tool ?? ''))) return undefined
  const { command, ws } = isObject(input) ? input : { command: undefined, ws: undefined }
  // A Monitor may watch a socket instead of a command.
  if (command === undefined && ws !== undefined) return undefined
  if (typeof command !== 'string') throw new CannotTell('the hook event has no text in tool_input.command')
  if (cwd && !path.isAbsolute(cwd as string)) throw new CannotTell("the hook event's cwd is not an absolute path")
  return { command, cwd: (cwd as string | null) || undefined }
}

export function parseObject(text: string, what: string): Record<string, unknown> {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new CannotTell(`${what} is ${text.trim() === '' ? 'empty' : 'not valid JSON'}`)
  }
  if (!isObject(value)) throw new CannotTell(`${what} is not a JSON object`)
  return value
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
