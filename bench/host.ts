// Live Claude Code sessions take turns. A call is timed from the model's reply to the host's next request.
// These commands really run, so they name only relative paths in scratch projects.

import type { Session } from '../harness/claude.ts'
import { runHeadless } from '../harness/headless.ts'
import { bash, type ToolUse } from '../harness/model.ts'
import { makeProject } from '../harness/project.ts'
import { BLAST_GUARD } from '../harness/scratch.ts'
import { OUR_HOOK, PEER_HOOK } from './peer.ts'
import { type Row, takeTurns } from './table.ts'

const ROUNDS = 120

const CASES: { name: string; command: string; target?: number }[] = [
  { name: 'a plain command', command: 'echo hello', target: 0.1 },
  {
    name: 'a compound command',
    command: 'for f in src/*.ts; do [ -s "$f" ] && echo "${f%.ts}"; done 2>&1',
    target: 0.1,
  },
  { name: 'a delete that passes (asks git)', command: 'rm dist/app.js && echo built >> dist/app.js' },
]

interface Live {
  call(command: string): Promise<void>
  end(): Promise<void>
}

async function start(guard: Pick<Session, 'plugins' | 'hook' | 'isHookNarrow'>): Promise<Live> {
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
    const sessions = await Promise.all(
      [
        {},
        { plugins: [BLAST_GUARD] },
        { hook: OUR_HOOK },

        { hook: PEER_HOOK, isHookNarrow: true },
      ].map(start),
    )
    const jobs = sessions.map((session) => () => session.call(command))
    const [bare = 0, mod = 0, hook = 0, peer = 0] = await takeTurns(jobs, ROUNDS)
    await Promise.all(sessions.map((session) => session.end()))
    rows.push(
      { name: `mod: ${name}`, ours: mod - bare, theirs: peer - bare, target },
      { name: `hook: ${name}`, ours: hook - bare, theirs: peer - bare },
    )
  }
  return rows
}
