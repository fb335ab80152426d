// The classic hooks: one event on stdin, and Claude Code's answer on stdout or in the exit code.

import fs from 'node:fs'
import { cannotTell } from '../core/guard/judge.ts'
import { refusal } from '../core/guard/report/refusal.ts'
import type { WritingHost } from '../core/host.ts'
import { State } from '../core/state/state.ts'
import { PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'
import { eventOf, parseObject } from './event.ts'
import { type Response, respond } from './respond.ts'
import { afterCall, beforeCall, unchecked } from './secrets.ts'
import { HANDED_OVER } from './turns.ts'

/** `hook` is both of the others, and also hides the secrets in results. */
export type Part = 'hook' | 'guard' | 'shield'

/** Returns the exit code. */
export async function main(part: Part, event: string): Promise<number> {
  const response = await respondTo(event, part, writingHost(), HANDED_OVER in process.env)
  if (part === 'shield') {
    if (response.refusal) fs.writeFileSync(2, `${response.refusal}\n`)
    return response.refusal ? 2 : 0
  }
  const answer = JSON.stringify(answerFor(response))
  // A long answer may not fit into the pipe at once.
  if (answer.length > 60_000) await new Promise((resolve) => process.stdout.write(`${answer}\n`, resolve))
  else if (answer !== '{}') fs.writeFileSync(1, `${answer}\n`)
  return 0
}

/** Has another copy of this module run the usual paths for one event, so that its code cache holds them compiled. */
export async function warmUp(
  copy: { respondTo: typeof respondTo },
  part: Part,
  hook_event_name: string,
): Promise<void> {
  const command = `cd "$(pwd)" && A=1 git log -n 3 --oneline 2>&1 | grep -v 'x' | head -5; echo "$A" \${B:-b} ~/*.ts > /dev/null
for f in a b; do [ -f "$f" ] || npm test; done; git add -A && git commit -m "$(cat <<'EOF'\nx\nEOF\n)"; ls; cat a; echo x > new.log`
  const { tmpdir } = await import('node:os')
  const folder = fs.mkdtempSync(`${tmpdir()}/jackline-`)
  const host = writingHost({ JACKLINE_HOME: `${folder}/state` })
  const setting = `API_TOKEN=${host.newId()}${host.newId()}`
  await host.write(`${folder}/project/.env`, setting)
  const call = {
    session_id: 'warm-up',
    cwd: `${folder}/project`,
    tool_input: { command },
    tool_response: { stdout: setting },
  }
  await respondTo(JSON.stringify({ ...call, hook_event_name: 'UserPromptSubmit' }), part, host)
  await copy.respondTo(JSON.stringify({ ...call, hook_event_name }), part, host)
  fs.rmSync(folder, { recursive: true })
}

export async function respondTo(text: string, part: Part, host: WritingHost, isHandedOver = false): Promise<Response> {
  try {
    const fields = parseObject(text.trimStart(), 'the hook event')
    const name = String(fields.hook_event_name || 'PreToolUse')
    if (part === 'shield') return name === 'PreToolUse' ? await beforeCall(fields, host, undefined) : {}
    const event = eventOf(fields)
    let secrets: Response = {}
    if (part === 'hook' && name === 'PreToolUse')
      secrets = await beforeCall(fields, host, () => State.find(host, PLATFORM))
    if (part === 'hook' && name.startsWith('PostToolUse')) secrets = await afterCall(fields, host)
    const commands = event && !secrets.refusal ? await respond(event, host, isHandedOver) : {}
    return {
      ...commands,
      ...secrets,
      refusal: secrets.refusal ?? commands.refusal,
      toUser: [secrets, commands].flatMap(({ toUser }) => toUser ?? []),
    }
  } catch (error) {
    return { refusal: part === 'shield' ? unchecked(error) : refusal(cannotTell(error).report, 'unasked') }
  }
}

/** Never `allow`: the host's own permission rules still apply to whatever is not refused. */
function answerFor({ refusal, toUser = [], toAgent, output }: Response): object {
  const decision = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : toAgent && { additionalContext: toAgent }
  const before = decision ? { hookEventName: 'PreToolUse', ...decision } : undefined
  return {
    hookSpecificOutput: output === undefined ? before : { hookEventName: 'PostToolUse', updatedToolOutput: output },
    systemMessage: toUser.join('\n') || undefined,
  }
}
