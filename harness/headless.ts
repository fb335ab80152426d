import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { CLAUDE, claudeEnv, prepareSession, type Session } from './claude.ts'
import { startModel, type ToolResult } from './model.ts'

export interface Run {
  results: ToolResult[]
  requests: string[]
  systemPrompts: string[]
  stdout: string
  stderr: string
}

/** Runs one `claude -p` conversation to its end. */
export async function runHeadless(
  session: Session & { prompt?: string; args?: readonly string[]; timeoutMs?: number },
): Promise<Run> {
  const { scratch, prompt = 'go', args = [], timeoutMs = 60_000 } = session
  const model = await startModel(session)
  try {
    const child = spawn(CLAUDE, ['-p', prompt, ...prepareSession(session), ...args], {
      cwd: scratch.project,
      env: { ...claudeEnv(scratch, model), ...session.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
    })
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    if (code !== 0) throw new Error(`Claude Code ended with ${code ?? 'a timeout'}.\n${stdout}${stderr}`)
    return { results: model.results, requests: model.requests, systemPrompts: model.systemPrompts, stdout, stderr }
  } finally {
    model.close()
  }
}
