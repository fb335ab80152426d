// The usual calls, made in a throwaway project. They tell the build which modules belong together, and V8 which
// functions to keep compiled. The commands are only judged.

import fs from 'node:fs'
import os from 'node:os'
import v8 from 'node:v8'
import { run } from '@stricli/core'
import { application } from '../cli/main.ts'
import { Usage } from '../core/history/usage/report.ts'
import type { WritingHost } from '../core/host.ts'
import { State } from '../core/state/state.ts'
import { Prices } from '../core/usage/prices.ts'
import { Conversation } from '../core/work/conversation.ts'
import { type Part, respondTo } from '../hook/main.ts'
import { statusLine } from '../hook/status-line.ts'
import { readSources } from '../node/history/sources.ts'
import { PLATFORM } from '../node/node-host.ts'
import { writingHost } from '../node/writing-host.ts'

type Scene = (stage: string) => Promise<unknown>

const SESSION = 'warm-up'
const SETTING = 'API_TOKEN=made0up4Warm1ng7'
const COMPOUND = `cd src && A=1 git log -n 3 2>&1 | grep -v 'x' | sort | head -5; echo "$(pwd)" ~/*.ts > /dev/null
for f in a b; do [ -f "$f" ] || ls -l; done; cat a.js; git status --short; grep -rn "x" .`

const STATUS = {
  rate_limits: { five_hour: { used_percentage: 50, resets_at: 2 ** 32 } },
  prompt_cache: { hit_ratio: 1 },
}

const REPLY = {
  type: 'assistant',
  timestamp: '2027-01-01',
  message: { id: 'a', model: 'claude-opus-5', usage: { output_tokens: 1 } },
}
const UNSEEN = { write(): void {} }

export function makeStage(): string {
  const stage = fs.mkdtempSync(`${os.tmpdir()}/jackline-`)
  fs.mkdirSync(`${stage}/project/src`, { recursive: true })
  fs.writeFileSync(`${stage}/project/.env`, SETTING)
  fs.writeFileSync(`${stage}/project/package.json`, '{"scripts":{"build":"tsc -p .","test":"node --test"}}')
  fs.mkdirSync(`${stage}/history/project`, { recursive: true })
  fs.writeFileSync(`${stage}/history/project/a.jsonl`, `${JSON.stringify(REPLY)}\n`)
  return stage
}

function hostOf(stage: string): WritingHost {
  return writingHost({ PATH: process.env.PATH, HOME: stage, JACKLINE_HOME: `${stage}/state` })
}

async function startTurn(stage: string): Promise<void> {
  const [host, cwd] = [hostOf(stage), `${stage}/project`]
  await host.run(['git', 'init', '--quiet'], { cwd, env: {}, stdin: '', timeoutMs: 5_000 }).catch(() => {})
  const conversation = new Conversation(
    SESSION,
    await State.find(host, PLATFORM),
    { cwd, project: cwd, platform: PLATFORM },
    {},
  )
  await conversation.beginTurn('')
  await conversation.checkpoint()
  await host.write(`${cwd}/src/a.js`, 'export {}')
}

async function addUpUsage(stage: string): Promise<void> {
  const sources = await readSources(`${stage}/history`, await State.find(hostOf(stage), PLATFORM))
  new Usage(sources, new Prices(), { sinceMs: 0, untilMs: Number.POSITIVE_INFINITY }).report('day')
}

function event(part: Part, hook_event_name: string, tool_name: string, tool_input: object, more?: object): Scene {
  return (stage) => {
    const fields = { session_id: SESSION, cwd: `${stage}/project`, hook_event_name, tool_name, tool_input, ...more }
    return respondTo(JSON.stringify(fields), part, hostOf(stage))
  }
}

function before(part: Part, command: string): Scene {
  return event(part, 'PreToolUse', 'Bash', { command })
}

export const SCENES: readonly Scene[] = [
  startTurn,
  before('guard', 'ls'),
  before('guard', COMPOUND),
  before('guard', 'npm run build'),
  before('guard', 'rm -r src; git reset --hard; echo > .env'),
  before('hook', 'ls'),
  before('hook', `${COMPOUND}; npm run build; npm test`),
  event('hook', 'PostToolUse', 'Bash', { command: 'npm test' }, { tool_response: { stdout: SETTING } }),
  event('hook', 'PreToolUse', 'Edit', { file_path: 'src/a.js', old_string: 'a', new_string: 'b' }),
  event('hook', 'Stop', '', {}),
  () => statusLine(JSON.stringify(STATUS), {}),
  () => run(application, ['usage', '--json', '--by'], { process: { stdout: UNSEEN, stderr: UNSEEN } }),
  addUpUsage,
  addUpUsage,
]

export async function warmUp(): Promise<void> {
  const stage = makeStage()
  // The cache remembers which functions became machine code, and every later call would compile those at once.
  v8.setFlagsFromString('--no-sparkplug')
  try {
    for (const scene of SCENES) await scene(stage)
  } finally {
    v8.setFlagsFromString('--sparkplug')
    fs.rmSync(stage, { recursive: true })
  }
}
