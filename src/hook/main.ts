// `jackline hook` and `jackline guard`: one event on stdin, Claude Code's answer on stdout, always exit 0.

import fs from 'node:fs'
import { cannotTell } from '../core/guard/judge.ts'
import { refusal } from '../core/guard/report/refusal.ts'
import type { WritingHost } from '../core/host.ts'
import { writingHost } from '../node/writing-host.ts'
import { eventIn } from './event.ts'
import { type Response, respond } from './respond.ts'
import { HANDED_OVER } from './turns.ts'

export async function main(): Promise<void> {
  const handedOver = process.env[HANDED_OVER]
  const response = await respondTo(
    () => handedOver ?? fs.readFileSync(0, 'utf8').trimStart(),
    writingHost(),
    handedOver !== undefined,
  )
  const answer = JSON.stringify(answerFor(response))
  if (answer !== '{}') fs.writeFileSync(1, `${answer}\n`)
}

/** Runs the usual paths once, so that the code cache holds them compiled. */
export async function warmUp(): Promise<void> {
  const command = `cd "$(pwd)" && A=1 git log -n 3 --oneline 2>&1 | grep -v 'x' | head -5; echo "$A" \${B:-b} ~/*.ts > /dev/null
for f in a b; do [ -f "$f" ] || npm test; done; git add -A && git commit -m "$(cat <<'EOF'\nx\nEOF\n)"; ls; cat a; echo x > new.log`
  const { tmpdir } = await import('node:os')
  const folder = fs.mkdtempSync(`${tmpdir()}/jackline-`)
  const host = writingHost({ JACKLINE_HOME: `${folder}/state` })
  fs.mkdirSync(`${folder}/project`)
  for (const hook_event_name of ['UserPromptSubmit', 'PreToolUse', 'PostToolUse']) {
    await respondTo(
      () =>
        JSON.stringify({ hook_event_name, session_id: 'warm-up', cwd: `${folder}/project`, tool_input: { command } }),
      host,
    )
  }
  fs.rmSync(folder, { recursive: true })
}

async function respondTo(read: () => string, host: WritingHost, isHandedOver = false): Promise<Response> {
  try {
    const event = eventIn(read())
    return event ? await respond(event, host, isHandedOver) : {}
  } catch (error) {
    return { refusal: refusal(cannotTell(error).report, 'unasked') }
  }
}

/** Never `allow`: the host's own permission rules still apply to whatever is not refused. */
function answerFor({ refusal, toUser = [], toAgent }: Response): object {
  const decision = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : toAgent && { additionalContext: toAgent }
  return {
    hookSpecificOutput: decision ? { hookEventName: 'PreToolUse', ...decision } : undefined,
    systemMessage: toUser.join('\n') || undefined,
  }
}
