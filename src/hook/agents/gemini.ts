import { type Fields, fieldsOf } from '../../core/tools.ts'
import { type Adapter, type Call, exitCodeIn, type Moment, type Result, SYSTEM_SHELL, textOf } from './adapter.ts'

const MOMENTS: Record<string, Moment> = {
  BeforeAgent: 'prompt',
  BeforeTool: 'before',
  AfterTool: 'after',
  AfterAgent: 'stop',
}

export const gemini: Adapter = {
  read: (event) => ({
    moment: MOMENTS[String(event.hook_event_name ?? 'BeforeTool')],
    conversation: event.session_id,
    cwd: event.cwd,
    project: typeof event.cwd === 'string' ? event.cwd : undefined,
    calls: callsOf(event.tool_name, fieldsOf(event.tool_input)),
    result: resultOf(fieldsOf(event.tool_response), fieldsOf(event.tool_input)),
    message: event.prompt_response ?? event.prompt,
    isRetry: event.stop_hook_active === true,
  }),

  answer(moment, { objection, hidden, toUser, toAgent }) {
    // After a call, the reason of a denial takes the result's place, and the model gets it as an error.
    const reason = objection ?? (hidden && `The call ran. This is its result, with secrets hidden:\n${hidden}`)
    return {
      ...(reason && { decision: 'deny', reason }),
      hookSpecificOutput:
        moment === 'after' && toAgent ? { hookEventName: 'AfterTool', additionalContext: toAgent } : undefined,
      systemMessage: toUser,
    }
  },
}

function callsOf(tool: unknown, input: Fields): Call[] {
  switch (tool) {
    case 'run_shell_command':
      return [{ tool: SYSTEM_SHELL, input: { command: input.command }, folder: input.dir_path ?? input.directory }]
    case 'read_file':
      return [{ tool: 'Read', input: { file_path: input.file_path ?? input.absolute_path } }]
    case 'read_many_files':
      return [input.include ?? input.paths].flat().map((file_path) => ({ tool: 'Read', input: { file_path } }))
    case 'write_file':
      return [{ tool: 'Write', input }]
    case 'replace':
      return [{ tool: 'Edit', input: { ...input, replace_all: input.allow_multiple } }]
    case 'grep_search':
    case 'search_file_content': {
      const {
        pattern,
        dir_path: path,
        include_pattern: glob,
        names_only,
        case_sensitive,
        context,
        after,
        before,
      } = input
      const output_mode = names_only ? 'files_with_matches' : 'content'
      const flags = { '-i': !case_sensitive, '-A': after, '-B': before, context }
      return [{ tool: 'Grep', input: { pattern, path, glob, output_mode, ...flags } }]
    }
    default:
      return [{ tool: typeof tool === 'string' ? tool.replace(/^mcp_([^_]+)_/, 'mcp__$1__') : tool, input }]
  }
}

function resultOf({ llmContent, error }: Fields, { is_background }: Fields): Result {
  const parts = [llmContent].flat().map((part) => textOf(typeof part === 'string' ? part : fieldsOf(part).text))
  const text = parts.join('\n')
  // An exit code is named only when it is not 0.
  const isUnfinished = is_background || error || /^(?:Signal: |Command (?:was|moved|is running))/m.test(text)
  return { text, exitCode: exitCodeIn(text, /^Exit Code: (\d+)$/gm) ?? (isUnfinished ? undefined : 0) }
}
