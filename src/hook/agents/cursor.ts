import { type Fields, fieldsOf } from '../../core/tools.ts'
import { type Adapter, type Call, type Moment, type Result, SYSTEM_SHELL, textOf } from './adapter.ts'
import { deletionOf } from './patch.ts'

const MOMENTS: Record<string, Moment> = {
  beforeSubmitPrompt: 'prompt',
  preToolUse: 'before',
  beforeShellExecution: 'before',
  beforeReadFile: 'before',
  postToolUse: 'after',
  postToolUseFailure: 'after',
  stop: 'stop',
}
const CANNOT_HIDE =
  'jackline shield: that result holds a secret, which Cursor does not let a hook hide. Do not repeat it, and tell the user to rotate it.'

export const cursor: Adapter = {
  read(event) {
    const name = String(event.hook_event_name ?? 'preToolUse')
    const [root] = [event.workspace_roots].flat()
    // On Windows a root is spelled `/c:/work`.
    const project = typeof root === 'string' ? root.replace(/^\/(?=[a-z]:)/i, '') : undefined
    return {
      moment: MOMENTS[name],
      conversation: event.conversation_id,
      cwd: event.cwd || project,
      project,
      callId: event.tool_use_id,
      calls: [callOf(name, event)],
      result: resultOf(event),
      message: event.prompt,
      // A turn that the user stopped is not to be sent back either.
      isRetry: Number(event.loop_count) > 0 || (event.status ?? 'completed') !== 'completed',
    }
  },

  // Cursor takes silence for a failure, so having no opinion is an empty object.
  isNeverSilent: true,

  answer(moment, { objection, hidden, toAgent }) {
    if (moment === 'prompt') return { continue: true }
    if (moment === 'stop') return { followup_message: objection }
    if (moment === 'after') return { additional_context: hidden === undefined ? toAgent : CANNOT_HIDE }
    return objection ? { permission: 'deny', user_message: objection, agent_message: objection } : {}
  },
}

function callOf(name: string, event: Fields): Call {
  if (name === 'beforeShellExecution') return { tool: SYSTEM_SHELL, input: { command: event.command } }
  if (name === 'beforeReadFile') return { tool: 'Read', input: { file_path: event.file_path } }
  const input = fieldsOf(event.tool_input)
  const file_path = input.file_path ?? input.path
  switch (event.tool_name) {
    case 'Shell':
      return { tool: SYSTEM_SHELL, input: { command: input.command }, folder: input.working_directory || input.cwd }
    case 'Read':
      return { tool: 'Read', input: { file_path } }
    case 'Write':
    case 'StrReplace': {
      const content = input.content ?? input.contents
      return { tool: content === undefined ? 'Edit' : 'Write', input: { ...input, file_path, content } }
    }
    case 'Delete':
      return deletionOf(file_path)
    case 'Grep':
      return { tool: 'Grep', input: { output_mode: 'content', ...input, path: file_path } }
    default: {
      const { tool_name: tool } = event
      return { tool: typeof tool === 'string' ? tool.replace(/^MCP:/, 'mcp__cursor__') : tool, input }
    }
  }
}

/** A shell's result is JSON text. */
function resultOf({ tool_output, error_message }: Fields): Result {
  if (error_message !== undefined) return { text: textOf(error_message), exitCode: 1 }
  const text = textOf(tool_output)
  try {
    const { exitCode, output, stdout = output, stderr = '' } = JSON.parse(text)
    return typeof exitCode === 'number' ? { text: `${stdout}\n${stderr}`, exitCode } : { text, exitCode: undefined }
  } catch {
    return { text, exitCode: undefined }
  }
}
