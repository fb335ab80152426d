// The secret guard as a classic hook.

import fs from 'node:fs'
import { messageOf } from '../core/errors.ts'
import { clear } from '../core/secrets/gate.ts'
import type { Redactor } from '../core/secrets/redactor.ts'
import { savedOutputsIn } from '../core/secrets/saved-output.ts'
import { scrubbed, withheld } from '../core/secrets/scrub.ts'
import { protectionAt, type Secrets, secretsAt } from '../core/secrets/secrets.ts'
import { blocked, type Input, shield } from '../core/secrets/shield.ts'
import { filesMentioned } from '../core/secrets/sources/mentions.ts'
import { readPathLists } from '../core/secrets/sources/path-lists.ts'
import type { State } from '../core/state/state.ts'
import { printable } from '../core/text/printable.ts'
import { SHELL_TOOL } from '../core/tools.ts'
import { isObject } from './event.ts'
import type { Inspect, Response } from './respond.ts'

const JUDGED = /^(?:Bash|Monitor|PowerShell|Read|Grep|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)$/
/** The host copies a hook's answer into the transcript, so an answer with the values put back would leak them. */
const CANNOT_RESTORE = blocked(
  'this write',
  'it would put a mask in the place of a hidden value',
  'Use the Edit tool on text that has no marker in it, and leave the hidden values where they are.',
)

/** With no `state`, it only judges what a call would print. */
export async function beforeCall(
  event: Input,
  inspect: Inspect,
  state: (() => Promise<State>) | undefined,
): Promise<Response> {
  const input = isObject(event.tool_input) ? event.tool_input : {}
  const tool = String(event.tool_name ?? ('file_path' in input ? 'Read' : 'Bash'))
  if (!JUDGED.test(tool)) return {}
  try {
    const field =
      tool === 'Read'
        ? 'file_path'
        : tool === 'Grep'
          ? 'pattern'
          : SHELL_TOOL.test(tool) && !input.ws
            ? 'command'
            : undefined
    if (field && typeof input[field] !== 'string') throw new Error(`the hook event has no text in tool_input.${field}`)
    const { secrets, problem } = await open(inspect, true)
    const toUser = problem ? [`jackline shield: ${printable(problem)}. The default options apply.`] : []
    if (!state) return await shield(tool, input, secrets, false)
    const cleared = await clear({ tool, input, state, ask: undefined }, secrets)
    return { refusal: cleared.refusal ?? (cleared.input && CANNOT_RESTORE), toUser }
  } catch (error) {
    return { refusal: unchecked(error) }
  }
}

export function unchecked(error: unknown): string {
  return blocked('this call', `it could not be checked: ${printable(messageOf(error))}`, 'Nothing was run.')
}

export async function afterCall(event: Input, inspect: Inspect): Promise<Response> {
  const { tool_response: result, error } = event
  if (result === undefined && error === undefined) return {}
  try {
    const { secrets } = await open(inspect, false)
    if (secrets.protection.settings.mode === 'command') return {}
    const keyring = await secrets.keyring()
    const { command = '', file_path = '' } = isObject(event.tool_input) ? event.tool_input : {}
    const inspection = await secrets.inspect()
    await keyring.read(await filesMentioned(`${command} ${file_path}`, secrets, inspection.disk), inspection)
    const { redactor } = keyring
    if (result === undefined) {
      const names = new Set(redactor.find(String(error)).map(({ name }) => printable(name)))
      const warning = `jackline shield: a failed call printed ${[...names].join(', ')}, which a classic hook cannot hide. Rotate it.`
      return { toUser: names.size > 0 ? [warning] : [] }
    }
    await scrubSavedOutput(result, event, redactor)
    const output = scrubbed(result, redactor)
    return output === result ? {} : { output }
  } catch {
    return result === undefined ? {} : { output: withheld(result) }
  }
}

async function scrubSavedOutput(result: unknown, { session_id }: Input, redactor: Redactor): Promise<void> {
  const parts = [result].flat().map((part) => (isObject(part) ? part.text : part))
  for (const path of await savedOutputsIn(result, parts.join('\n'), async () => String(session_id))) {
    const saved = fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : ''
    const shown = redactor.redact(saved)
    if (shown !== saved) fs.writeFileSync(path, shown)
  }
}

async function open(inspect: Inspect, usesLists: boolean): Promise<{ secrets: Secrets; problem: string | undefined }> {
  const inspection = await inspect()
  const { protection, problem } = await protectionAt(inspection, {}, usesLists ? readPathLists : undefined)
  return { secrets: secretsAt(inspection, protection), problem }
}
