// `jackline statusline` beside ccstatusline, each as a whole process on a transcript that has just grown.

import assert from 'node:assert'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { JACKLINE, makeScratch, REPO } from '../harness/scratch.ts'
import { writeHistory } from './history.ts'
import { type Row, takeTurns } from './table.ts'

const PROGRAMS = [[JACKLINE, 'statusline'], [path.join(REPO, 'node_modules/ccstatusline/dist/ccstatusline.js')]]
const STATUS = {
  session_id: 'bench',
  model: { id: 'claude-opus-4-6', display_name: 'Opus 4.6' },
  cost: { total_cost_usd: 3.1 },
  context_window: { context_window_size: 200_000, current_usage: { input_tokens: 9, cache_read_input_tokens: 90_000 } },
  rate_limits: { five_hour: { used_percentage: 42, resets_at: Math.round(Date.now() / 1_000) + 9_000 } },
  prompt_cache: { warm: true, ttl: '1h', expires_at: 2 ** 32, hit_ratio: 0.9, misses: 1, miss_recache_tokens: 80_000 },
}

/** `given` is a transcript to use beside the made-up ones. */
export async function statusLineTimes(given: string | undefined): Promise<Row[]> {
  const { root, project, env, remove } = makeScratch()
  const transcript = path.join(root, 'transcript.jsonl')
  const input = JSON.stringify({ ...STATUS, cwd: project, transcript_path: transcript })
  const timed = async (name: string, target?: number): Promise<Row> => {
    const jobs = PROGRAMS.map((args) => () => {
      fs.appendFileSync(transcript, '{"type":"user","message":{"role":"user","content":"go"}}\n')
      const { status, stdout } = spawnSync(process.execPath, args, { input, cwd: project, env })
      assert(status === 0 && stdout.length > 0)
    })
    const [ours = 0, theirs = 0] = await takeTurns(jobs, 15)
    return { name, ours, theirs, target }
  }
  const rows: Row[] = []
  for (const megabytes of [1, 50, 500]) {
    const history = fs.mkdtempSync(path.join(root, 'history-'))
    writeHistory(history, megabytes)
    fs.writeFileSync(transcript, '')
    for (const file of fs.readdirSync(history, { recursive: true, encoding: 'utf8' }))
      if (file.endsWith('.jsonl')) fs.appendFileSync(transcript, fs.readFileSync(path.join(history, file)))
    rows.push(await timed(`a transcript of ${megabytes} MB`, megabytes === 50 ? 0.2 : undefined))
  }
  if (given !== undefined) {
    fs.copyFileSync(given, transcript)
    rows.push(await timed('the transcript given', 0.2))
  }
  remove()
  return rows
}
