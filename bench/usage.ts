// `jackline usage` beside ccusage, each as a whole process. GNU time gives the processor time and the peak memory.

import assert from 'node:assert'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { JACKLINE, makeScratch, REPO, type Scratch } from '../harness/scratch.ts'
import { writeHistory } from './history.ts'
import { median, printTable, takeTurns } from './table.ts'

const MEGABYTES = 500
const ROUNDS = 7
const OURS = [JACKLINE, 'usage', '--json']
const PEER = [path.join(REPO, 'node_modules/ccusage/src/cli.js'), 'claude', 'daily', '--offline', '--json']

interface Run {
  totals: Record<string, number>
  processorMs: number
  megabytes: number
}

/** `history` is a folder like `~/.claude`. Without one, 500 MB are made up. */
export async function usageFigures(history?: string): Promise<void> {
  const scratch = makeScratch()
  try {
    const folder = history ?? path.join(scratch.root, 'history')
    const written = history === undefined ? writeHistory(folder, MEGABYTES) : undefined
    const emptyState = (): string => fs.mkdtempSync(path.join(scratch.root, 'state-'))
    const kept = emptyState()
    const { totals } = run(OURS, scratch, folder, kept)
    if (written) assert.deepEqual({ ...totals, ...written }, totals)

    const jobs = [
      () => run(OURS, scratch, folder, emptyState()),
      () => run(OURS, scratch, folder, kept),
      () => run(PEER, scratch, folder, kept),
    ]
    const runs = jobs.map((): Run[] => [])
    const [first = 0, repeat = 0, theirs = 0] = await takeTurns(
      jobs.map((job, at) => () => runs[at]?.push(job())),
      ROUNDS,
    )
    const medians = (field: 'processorMs' | 'megabytes'): number[] =>
      runs.map((all) => median(all.map((one) => one[field])))
    const [firstWork = 0, repeatWork = 0, theirWork = 0] = medians('processorMs')
    const [firstMemory = 0, repeatMemory = 0, theirMemory = 0] = medians('megabytes').map(Math.round)
    printTable(`Usage by day, over ${totals.requests} requests`, 'ccusage', [
      { name: 'first run', ours: first, theirs, target: 1 },
      { name: 'repeat', ours: repeat, theirs, target: 0.2 },
      { name: 'first run, processor time', ours: firstWork, theirs: theirWork },
      { name: 'repeat, processor time', ours: repeatWork, theirs: theirWork },
    ])
    console.log(`  Peak memory: ${firstMemory} MB, ${repeatMemory} MB on a repeat; ccusage ${theirMemory} MB`)
    if (first > theirs || repeat > theirs * 0.2 || firstMemory >= theirMemory) process.exitCode = 1
  } finally {
    scratch.remove()
  }
}

function run(args: readonly string[], { project, env }: Scratch, history: string, state: string): Run {
  const { stdout, stderr, status, error } = spawnSync('time', ['-f', '%U %S %M', process.execPath, ...args], {
    cwd: project,
    env: { ...env, CLAUDE_CONFIG_DIR: path.resolve(history), JACKLINE_HOME: state },
    encoding: 'utf8',
  })
  assert.equal(status, 0, error?.message ?? stderr)
  const [user = 0, system = 0, kilobytes = 0] = stderr.trim().split(/\s/).slice(-3).map(Number)
  return { totals: JSON.parse(stdout).totals, processorMs: (user + system) * 1000, megabytes: kilobytes / 1024 }
}
