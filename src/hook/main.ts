// `jackline hook` and `jackline guard`: one event on stdin, Claude Code's answer on stdout, always exit 0.

import fs from 'node:fs'
import { cannotTell, type Judgement, judge } from '../core/guard/judge.ts'
import { refusal } from '../core/guard/report/refusal.ts'
import { nodeHost, PLATFORM } from '../node/node-host.ts'
import { shellCallIn } from './event.ts'

export async function main(): Promise<void> {
  const judgement = await judgeEvent(() => fs.readFileSync(0, 'utf8').trimStart())
  if (judgement?.verdict !== 'hold') return
  const permissionDecisionReason = refusal(judgement, 'unasked')
  const answer = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason }
  fs.writeFileSync(1, `${JSON.stringify({ hookSpecificOutput: answer })}\n`)
}

/** Runs the usual paths once, so that the code cache holds them compiled. */
export async function warmUp(): Promise<void> {
  const command = `cd "$(pwd)" && A=1 git log -n 3 --oneline 2>&1 | grep -v 'x' | head -5; echo "$A" \${B:-b} ~/*.ts > /dev/null
for f in a b; do [ -f "$f" ] || npm test; done; git add -A && git commit -m "$(cat <<'EOF'\nx\nEOF\n)"; ls; cat a; echo x > new.log`
  await judgeEvent(() => JSON.stringify({ cwd: process.cwd(), tool_input: { command } }))
}

async function judgeEvent(read: () => string): Promise<Judgement | undefined> {
  try {
    const call = shellCallIn(read())
    if (!call) return undefined
    const { command, cwd } = call
    const whereabouts =
      cwd === undefined ? undefined : { cwd, project: process.env.CLAUDE_PROJECT_DIR, platform: PLATFORM }
    return await judge({ command, host: nodeHost(), locate: async () => whereabouts })
  } catch (error) {
    return cannotTell(error)
  }
}
