// Times the classic hook as a whole process. The commands are judged, and never run.

import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { JACKLINE, makeScratch, type Scratch } from '../harness/scratch.ts'
import { makeLargeRepository } from './large-repository.ts'
import { type Row, takeTurns } from './table.ts'

const ROUNDS = 9

const LOSSES = [
  {
    name: '10,000 files of 1 to 8 KB',
    files: 10_000,
    bytesOf: (at: number): number => 1_000 + ((at * 37) % 7_000),
    target: 2,
  },
  { name: '20 files of 10 MB', files: 20, bytesOf: (): number => 10_000_000 },
  { name: '3 files of 2 KB', files: 3, bytesOf: (): number => 2_000 },
]

function run({ project, env }: Scratch, program: string, args: readonly string[], input = ''): string {
  return execFileSync(program, args, { input, cwd: project, env, encoding: 'utf8' })
}

function hook(scratch: Scratch, event: object): string {
  return run(scratch, process.execPath, [JACKLINE, 'hook'], JSON.stringify({ cwd: scratch.project, ...event }))
}

export async function saveTimes(): Promise<Row[]> {
  const rows: Row[] = []
  for (const { name, files, bytesOf, target } of LOSSES) {
    const scratch = makeScratch()
    scratch.git('init')
    scratch.write({ '../.claude/agent-guard.toml': 'guard.unattended = "save"' })
    for (let at = 0; at < files; at++) {
      fs.mkdirSync(path.join(scratch.project, `work/${at % 100}`), { recursive: true })
      fs.writeFileSync(path.join(scratch.project, `work/${at % 100}/${at}.dat`), randomBytes(bytesOf(at)))
    }
    let copies = 0
    const save = (): void => {
      const answer = hook(scratch, { tool_input: { command: 'rm -r work' } })
      if (!answer.includes('jackline undo: saved')) throw new Error(`Nothing was saved: ${answer}`)
    }
    const copy = (): string => run(scratch, 'cp', ['-a', 'work', `../copy-${copies++}`])
    const restore = (): void => {
      fs.renameSync(path.join(scratch.project, 'work'), path.join(scratch.home, `moved-${copies++}`))
      run(scratch, process.execPath, [JACKLINE, 'undo', '--yes'])
    }
    save()
    const [saving = 0, restoring = 0, theirs = 0] = await takeTurns([save, restore, copy], ROUNDS)
    rows.push(
      { name: `judge and save ${name}`, ours: saving, theirs, target },
      { name: '  and restore them', ours: restoring, theirs },
    )
    scratch.remove()
  }
  return rows
}

export async function checkpointTimes(): Promise<Row[]> {
  const scratch = makeLargeRepository()
  const send = (hook_event_name: string) => (): string => hook(scratch, { hook_event_name, session_id: 'bench' })
  const [start, end] = [send('UserPromptSubmit'), send('Stop')]
  const status = (): string => scratch.git('status')
  start()
  const rows: Row[] = []
  for (const [name, change, target] of [
    ['nothing changed', (): void => {}, 2],
    ['one file changed', (): void => fs.appendFileSync(path.join(scratch.project, 'src/7/7.txt'), 'more\n'), undefined],
  ] as const) {
    const begin = (): void => {
      change()
      start()
    }
    const [ours = 0, , theirs = 0] = await takeTurns([begin, end, status], 3 * ROUNDS)
    rows.push({ name, ours, theirs, target })
  }
  if (!run(scratch, process.execPath, [JACKLINE, 'undo', '--list']).includes('src/7/7.txt'))
    throw new Error('No checkpoint was taken')
  scratch.remove()
  return rows
}
