// The done gate as a classic hook. Each event is a new process, so what a call's end needs of its start is stored.

import { type Begun, beginCall, endCall } from '../core/done/calls.ts'
import { afterTaskCall, atPrompt, atStop } from '../core/done/claims.ts'
import type { Gate } from '../core/done/gate.ts'
import { parseRecord, recordText } from '../core/state/records.ts'
import type { State } from '../core/state/state.ts'
import { digest } from '../core/text/digest.ts'
import { type Fields, fieldsOf, TASK_TOOL } from '../core/tools.ts'
import { processStartMs } from './event.ts'
import { storedLedger } from './ledger-store.ts'
import type { Inspect, Response } from './respond.ts'

export async function watchProgress(event: Fields, inspect: Inspect, state: State): Promise<Response> {
  if (typeof event.session_id !== 'string') return {}
  const gate = gateOf(digest(event.session_id), inspect, state)
  const tool = String(event.tool_name)
  const input = fieldsOf(event.tool_input)
  const callFile = `${digest(JSON.stringify([event.session_id, event.tool_use_id ?? input]))}.call`

  switch (event.hook_event_name) {
    case 'UserPromptSubmit':
      await atPrompt(gate, String(event.prompt))
      return {}
    case 'PreToolUse': {
      const begun = await beginCall(gate, tool, input)
      if (begun) await state.host.write(state.path('work', callFile), recordText(begun))
      return {}
    }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const hasFailed = event.hook_event_name === 'PostToolUseFailure'
      const result = hasFailed ? event.error : event.tool_response
      const begun = parseRecord<Begun>(await state.read('work', callFile))
      if (begun) await state.host.remove(state.path('work', callFile))
      const note =
        TASK_TOOL.test(tool) && !hasFailed
          ? await afterTaskCall(gate, tool, input, fieldsOf(result))
          : begun && (await endCall(gate, begun, { result, hasFailed, atMs: processStartMs() }))
      return note ? { toUser: [note], ...(!hasFailed && { afterword: note }) } : {}
    }
    case 'Stop': {
      const objection = await atStop(gate, event)
      if (!objection) return {}
      return objection.sendsBack ? { sendBack: objection.text } : { toUser: [objection.text] }
    }
    default:
      return {}
  }
}

function gateOf(key: string, inspect: Inspect, state: State): Gate {
  return { host: state.host, pluginOptions: {}, inspect, ...storedLedger(state, key) }
}
