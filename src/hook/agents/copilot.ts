import { type Fields, fieldsOf } from '../../core/tools.ts'
import { parseObject } from '../event.ts'
import { type Adapter, type Call, exitCodeIn, type Moment, textOf } from './adapter.ts'
import { callsOfPatch } from './patch.ts'

export const copilot: Adapter = {
  read(event) {
    const moment = momentOf(event)
    const text = textOf(event.error ?? fieldsOf(event.toolResult).textResultForLlm)
    return {
      moment,
      conversation: event.sessionId,
      cwd: event.cwd,
      calls: callsOf(event.toolName, event.toolArgs),
      result: { text, exitCode: exitCodeIn(text, /exit code (\d+)>$/gm) },
      message: event.prompt,
      isRetry: event.stop_hook_active === true,
    }
  },

  answer(moment, { objection, hidden, toAgent }) {
    if (objection && moment === 'stop') return { decision: 'block', reason: objection }
    if (objection) return { permissionDecision: 'deny', permissionDecisionReason: objection }
    return { modifiedResult: hidden && { resultType: 'success', textResultForLlm: hidden }, additionalContext: toAgent }
  },
}

/** Its events do not carry their name. */
function momentOf(event: Fields): Moment | undefined {
  if ('toolName' in event) return 'toolResult' in event || 'error' in event ? 'after' : 'before'
  if ('stopReason' in event) return 'agentName' in event ? undefined : 'stop'
  if ('prompt' in event) return 'prompt'
  // What is none of its other events is held as a call that cannot be read.
  return ['source', 'reason', 'trigger', 'error', 'agentName', 'notification_type'].some((field) => field in event)
    ? undefined
    : 'before'
}

function callsOf(tool: unknown, given: unknown): Call[] {
  if (tool === 'apply_patch' && typeof given === 'string' && !given.startsWith('{'))
    return callsOfPatch(given.startsWith('"') ? JSON.parse(given) : given)
  const input = typeof given === 'string' ? parseObject(given, "the hook event's toolArgs") : fieldsOf(given)
  const { path: file_path, command, file_text: content, old_str: old_string, new_str: new_string } = input
  switch (tool === 'str_replace_editor' ? command : tool) {
    case 'bash':
      return [{ tool: 'Bash', input: { command } }]
    case 'powershell':
      return [{ tool: 'PowerShell', input: { command } }]
    case 'view':
      return [{ tool: 'Read', input: { file_path } }]
    case 'create':
      return [{ tool: 'Write', input: { file_path, content } }]
    case 'edit':
    case 'str_replace':
    case 'insert':
      return [{ tool: 'Edit', input: { file_path, old_string, new_string } }]
    case 'apply_patch':
      return callsOfPatch(input.input ?? input.patch)
    case 'grep':
    case 'rg':
      return [input.paths ?? file_path].flat().map((path) => ({ tool: 'Grep', input: { ...input, path } }))
    default:
      return [{ tool, input }]
  }
}
