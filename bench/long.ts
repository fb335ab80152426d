// Whether a call gets slower, or the process larger, over 5,000 calls in one conversation.
// The commands really run, and change nothing.

import fs from 'node:fs'
import { runHeadless } from '../harness/headless.ts'
import { bash, type Reply, type ToolUse } from '../harness/model.ts'
import { makeProject } from '../harness/project.ts'
import { ALL_MODS } from '../harness/scratch.ts'
import { respondTo } from '../src/hook/main.ts'
import { writingHost } from '../src/node/writing-host.ts'
import { OUR_HOOK, refuses } from './peer.ts'
import { median, type Row, takeTurns } from './table.ts'

const CALLS = 5_000
const SAMPLE = 500
const CALLS_PER_TURN = 10
/** The host's own time grows with the context, so it is made to compact as it would in real use. */
const CALLS_PER_COMPACTION = 100
const COMMANDS = ['echo hello', 'uname', 'cat README.md | head -1']

export async function longConversationTimes(): Promise<Row[]> {
  return [await inHook(), ...(await inHost('no mod', [])), ...(await inHost('all seven mods', ALL_MODS))]
}

async function inHook(): Promise<Row> {
  const [young, old] = [makeProject(), makeProject()]
  const host = writingHost(old.env)
  const send = (hook_event_name: string, fields: object): Promise<unknown> =>
    respondTo(JSON.stringify({ hook_event_name, session_id: 'bench', cwd: old.project, ...fields }), 'hook', host)
  for (let call = 0; call < CALLS; call++) {
    if (call % CALLS_PER_TURN === 0) await send('UserPromptSubmit', { prompt_id: String(call) })
    const fields = { tool_name: 'Bash', tool_input: { command: COMMANDS[call % 3] }, tool_use_id: String(call) }
    await send('PreToolUse', fields)
    await send('PostToolUse', { ...fields, tool_response: { stdout: 'hello' } })
  }
  const [ours = 0, theirs = 0] = await takeTurns(
    [old, young].map((scratch) => () => refuses(OUR_HOOK, 'uname', scratch)),
    60,
  )
  for (const scratch of [young, old]) scratch.remove()
  return { name: '`jackline hook`, whole process', ours, theirs, target: 1.05 }
}

async function inHost(name: string, plugins: readonly string[]): Promise<Row[]> {
  const scratch = makeProject()
  const [moments, megabytes]: [number[], number[]] = [[], []]
  const call = async (): Promise<ToolUse> => {
    const status = fs.readFileSync(`/proc/${scratch.read('../pid')?.trim()}/status`, 'utf8')
    megabytes.push(Number(/VmRSS:\s+(\d+)/.exec(status)?.[1]) / 1_024)
    return bash(COMMANDS[moments.push(performance.now()) % 3] ?? '')
  }
  const [small, full] = [20_000, 390_000].map((tokens) => ({ cache_read_input_tokens: tokens })) as [object, object]
  const [replies, usages]: [Reply[], object[]] = [[bash('echo $PPID > ../pid')], [small]]
  for (let made = 0; made < CALLS; made += CALLS_PER_COMPACTION) {
    replies.push(...Array(CALLS_PER_COMPACTION).fill(call), '<summary>Calls were made.</summary>')
    usages.push(...Array(CALLS_PER_COMPACTION - 1).fill(small), full, small)
  }
  await runHeadless({ scratch, plugins, replies, usages, timeoutMs: 3_600_000 })
  scratch.remove()
  if (moments.length < CALLS) throw new Error(`The conversation ended after ${moments.length} calls.`)
  const times = moments.slice(1).map((moment, at) => moment - (moments[at] as number))
  // The first calls also warm the host up.
  const lateAndEarly = (values: number[]): Pick<Row, 'ours' | 'theirs'> => ({
    ours: median(values.slice(-SAMPLE)),
    theirs: median(values.slice(SAMPLE, 2 * SAMPLE)),
  })
  return [
    { name: `${name}: a call`, ...lateAndEarly(times) },
    { name: `${name}: the host's memory`, ...lateAndEarly(megabytes), unit: 'MB' },
  ]
}
