// Live Claude Code sessions take turns. A call is timed from the model's reply to the host's next request.
// These commands really run, so they name only relative paths in scratch projects.

import type { Session } from '../harness/claude.ts'
import { runHeadless } from '../harness/headless.ts'
import { bash, type ToolUse } from '../harness/model.ts'
import { makeProject } from '../harness/project.ts'
import { ALL_MODS, BLAST_GUARD, SECRET_GUARD } from '../harness/scratch.ts'
import { OUR_GUARD, OUR_HOOK, PEER_HOOK } from './peer.ts'
import { median, type Row, takeTurns } from './table.ts'

const ROUNDS = 120

const CASES: { name: string; command: string; target?: number }[] = [
  { name: 'a plain command', command: 'echo hello', target: 0.1 },
  {
    name: 'a compound command',
    command: 'for f in src/*.ts; do [ -s "$f" ] && echo "${f%.ts}"; done 2>&1',
    target: 0.1,
  },
  { name: 'a program that may write', command: 'node -e 0', target: 0.1 },
  { name: 'a delete that passes (asks git)', command: 'rm dist/app.js && echo built >> dist/app.js' },
]

interface Live {
  call(command: string): Promise<void>
  end(): Promise<void>
}

export async function start(guard: Pick<Session, 'plugins' | 'hook' | 'isHookNarrow'>): Promise<Live> {
  const scratch = makeProject()
  let reply: (next: ToolUse | string) => void = () => {}
  let onRequest: () => void = () => {}
  const nextRequest = (): Promise<void> =>
    new Promise((resolve) => {
      onRequest = resolve
    })
  const waitForTurn = (): Promise<ToolUse | string> =>
    new Promise((resolve) => {
      reply = resolve
      onRequest()
    })
  const ready = nextRequest()
  const run = runHeadless({ ...guard, scratch, replies: Array(ROUNDS + 1).fill(waitForTurn), timeoutMs: 600_000 })
  await Promise.race([ready, run])
  return {
    call(command) {
      const answered = nextRequest()
      reply(bash(command))
      return answered
    },
    async end() {
      reply('Done.')
      const { results } = await run
      scratch.remove()
      const failure = results.find(({ isError }) => isError)
      if (failure) throw new Error(`A call that should have run did not: ${failure.text}`)
    },
  }
}

export async function hostTimes(): Promise<Row[]> {
  const rows: Row[] = []
  for (const { name, command, target } of CASES) {
    const ways = [
      { label: 'blast-guard', guard: { plugins: [BLAST_GUARD] }, target },
      { label: 'all seven mods', guard: { plugins: ALL_MODS }, target: target && 0.2 },
      { label: 'secret-guard', guard: { plugins: [SECRET_GUARD] } },
      { label: 'guard', guard: { hook: OUR_GUARD } },
      { label: 'hook', guard: { hook: OUR_HOOK } },
    ]
    const sessions = await Promise.all(
      [{}, { hook: PEER_HOOK, isHookNarrow: true }, ...ways.map(({ guard }) => guard)].map(start),
    )
    const jobs = sessions.map((session) => () => session.call(command))
    const [bare = 0, peer = 0, ...ours] = await takeTurns(jobs, ROUNDS)
    await Promise.all(sessions.map((session) => session.end()))
    rows.push(
      ...ways.map((way, at) => ({
        name: `${way.label}: ${name}`,
        ours: (ours[at] ?? 0) - bare,
        theirs: peer - bare,
        target: way.target,
      })),
    )
  }
  return rows
}

export async function startTimes(): Promise<Row[]> {
  const ways = [[], [BLAST_GUARD], ALL_MODS]
  const times = ways.map((): number[] => [])
  const jobs = ways.map((plugins, at) => async () => {
    const scratch = makeProject()
    const startMs = performance.now()
    const reply = async (): Promise<string> => `Request ${times[at]?.push(performance.now() - startMs)}.`
    await runHeadless({ scratch, plugins, replies: [reply] })
    scratch.remove()
  })
  await takeTurns(jobs, 9)
  const [theirs = 0, guard = 0, all = 0] = times.map(median)
  return [
    { name: 'blast-guard', ours: guard, theirs },
    { name: 'all seven mods', ours: all, theirs },
  ]
}
