// Turns a finished test run into a fact, whether it ran in a call or in the background.

import type { Host } from '../host.ts'
import { type Gate, projectOf } from './gate.ts'
import type { Attempt, Run } from './ledger.ts'
import type { Proof } from './line/line.ts'
import { type Exit, type Reading, readOutcome } from './results/outcome.ts'
import { censusOf } from './suite.ts'
import type { Tree } from './tree.ts'
import { weakeningOf } from './weakening.ts'
import { weakeningNote } from './wording.ts'

/** The host ends a background command's output with this. */
const LAST_LINE = /\[(?:exited with code (\d+)|killed)[^\]\n]*\]\s*$/
const LARGEST_READ_BYTES = 4_000_000

export function exitOf(hasFailed: boolean, proof: Proof): Exit {
  if (hasFailed ? proof.failureProvesFail : proof.successProvesPass) return hasFailed ? 'failed' : 'ok'
  return proof.hidesFailures ? 'sifted' : 'unknown'
}

export async function savedOutput(path: string, host: Host): Promise<string | undefined> {
  const info = path === '' ? undefined : await host.stat(path)
  return info && info.size <= LARGEST_READ_BYTES ? host.read(path) : undefined
}

/** Returns a note when the suite passes only because it asks less. */
export async function recordRun(
  gate: Gate,
  tree: Tree,
  attempt: Attempt & Reading,
  task?: string,
): Promise<string | undefined> {
  const { lastFailure } = await gate.ledger()
  const hasRecovered = lastFailure && attempt.outcome === 'passed' && attempt.narrowedTo === undefined
  const census = attempt.outcome === 'failed' || hasRecovered ? await censusOf(tree).catch(() => undefined) : undefined
  const run: Run = { ...attempt, census, atMs: gate.host.now() }
  const weakening = hasRecovered ? weakeningOf(lastFailure, run) : undefined
  await gate.record({ kind: 'tested', run: { ...run, weakening }, task })
  return weakening && weakeningNote(weakening)
}

/** `liveTasks` is given where the host has said which tasks still run. */
export async function settleBackgroundRuns(gate: Gate, liveTasks?: readonly string[]): Promise<void> {
  for (const run of [...(await gate.ledger()).running.values()]) {
    const output = (await savedOutput(run.outputPath, gate.host)) ?? ''
    const [lastLine, code] = LAST_LINE.exec(output.slice(-200)) ?? []
    if (!lastLine && (liveTasks?.includes(run.task) ?? true)) continue
    const reading = readOutcome(output, code === undefined ? 'unknown' : exitOf(code !== '0', run))
    const wasKilled = lastLine && code === undefined
    await recordRun(
      gate,
      (await projectOf(gate)).tree,
      { ...run, ...(wasKilled ? { outcome: 'unread' } : reading) },
      run.task,
    )
  }
}
