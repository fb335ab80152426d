// Plays a past conversation through the done gate's ledger.

import { newlyCompleted } from '../done/claims.ts'
import { admits, asksUser } from '../done/closing.ts'
import { Ledger } from '../done/ledger.ts'
import type { Proof } from '../done/line/line.ts'
import { type Outcome, type Reading, readOutcome } from '../done/results/outcome.ts'
import { exitOf } from '../done/runs.ts'
import type { Contents } from '../done/tree.ts'
import { findingOf } from '../done/wording.ts'
import { below, isWithin } from '../paths.ts'
import { TASK_TOOL } from '../tools.ts'
import { changesBy, lineOf } from './changes.ts'
import { type Commands, pathIn } from './commands.ts'
import { type Call, type Conversation, type Ended, type Event, hasRun, turnsOf } from './events.ts'

/** A turn that ended with code that it had changed and no passing test had checked. */
export interface Untested {
  readonly atMs: number
  /** Otherwise the agent said so, asked a question or was interrupted. */
  readonly isClaimedDone: boolean
  /** The first line of what the agent said, or of the task that it completed. */
  readonly claim: string
  readonly finding: string
  readonly files: readonly string[]
  readonly lastChange: Call
  readonly isTestedLater: boolean
}

export interface Testing {
  /** The last change of each turn that changed code. */
  readonly changingTurns: readonly Call[]
  readonly untested: readonly Untested[]
  readonly runs: readonly { readonly call: Call; readonly outcome: Outcome }[]
  /** The calls that changed code. */
  readonly changes: ReadonlySet<Call>
}

/** A script that can no longer be followed counts by what it printed, if it has such a name. */
const MAY_TEST = /\b(?:tests?|specs?|check|verify|ci)\b/

export function testingIn(conversation: Conversation, commands: Commands): Promise<Testing> {
  return new Playback(conversation, commands).play()
}

class Playback {
  private readonly ledger = new Ledger()
  private readonly project: string
  private readonly runs: { call: Call; outcome: Outcome }[] = []
  private readonly changes = new Set<Call>()
  /** A call's number stands for the content that it wrote. */
  private readonly writers: Call[] = []
  private readonly background = new Map<string, Proof & { call: Call; covers: Contents }>()

  constructor(
    private readonly conversation: Conversation,
    private readonly commands: Commands,
  ) {
    this.project = conversation.cwd ?? ''
  }

  async play(): Promise<Testing> {
    const endings: { paths: string[]; untested: Omit<Untested, 'isTestedLater'> }[] = []
    const changingTurns: Call[] = []
    for (const turn of turnsOf(this.conversation)) {
      let task: string | undefined
      for (const event of turn) {
        if (event.kind === 'ended') this.endBackgroundRun(event)
        if (event.kind !== 'call' || !hasRun(event)) continue
        if (!TASK_TOOL.test(event.tool)) await this.follow(event)
        else if (this.ledger.unchecked.length > 0) task = taskCompletedBy(event) ?? task
      }
      const lastChange = turn.filter((event) => event.kind === 'call').findLast((call) => this.changes.has(call))
      if (lastChange) changingTurns.push(lastChange)
      const paths = this.ledger.unchecked.flatMap(([path, { isOfThisTurn }]) => (isOfThisTurn ? path : []))
      if (paths.length > 0) endings.push({ paths, untested: this.ending(turn, paths, task) })
      this.ledger.apply({ kind: 'turn' })
    }
    const untested = endings.map(({ paths, untested }) => ({
      ...untested,
      isTestedLater: !paths.some((path) => this.ledger.files.has(path)),
    }))
    return { changingTurns, untested, runs: this.runs, changes: this.changes }
  }

  private async follow(call: Call): Promise<void> {
    const { ledger } = this
    const { output = '', outcome, isInBackground } = call.result ?? {}
    const hasFailed = outcome === 'failed'
    if (call.command === undefined) return hasFailed ? undefined : this.change(call)
    const before = ledger.covers
    await this.change(call)
    const line = await lineOf(call, this.commands.setting)
    const covers = line.testsLast || line.tests.length === 0 ? ledger.covers : before
    if (isInBackground) {
      if (line.tests.length > 0) this.background.set(call.id, { ...line, call, covers })
      return
    }
    const executed = Object.entries(ledger.covers).filter(([path]) => !hasFailed && line.runs.includes(path))
    ledger.apply({ kind: 'executed', covers: Object.fromEntries(executed) })
    if (line.tests.length > 0) return this.record(call, covers, readOutcome(output, exitOf(hasFailed, line)))
    if (!line.mayWrite || !MAY_TEST.test(call.command)) return
    const reading = readOutcome(output, hasFailed ? 'failed' : 'unknown')
    if (reading.outcome === 'passed' || reading.counts) this.record(call, covers, reading)
  }

  private async change(call: Call): Promise<void> {
    const { ledger } = this
    const { written, undone } = await changesBy(call, this.project, this.commands)
    const to = String(this.writers.push(call) - 1)
    ledger.apply({ kind: 'changed', changes: written.map((path) => ({ path, from: 'earlier', to })) })
    const gone = Object.entries(ledger.covers).filter(([path]) => undone.some((place) => isWithin(path, place)))
    ledger.apply({ kind: 'executed', covers: Object.fromEntries(gone) })
    if (written.length > 0) this.changes.add(call)
  }

  private endBackgroundRun({ callId, exitCode }: Ended): void {
    const run = this.background.get(callId)
    this.background.delete(callId)
    if (run && exitCode !== undefined) this.record(run.call, run.covers, readOutcome('', exitOf(exitCode > 0, run)))
  }

  /** Which test files there were is not known, so a run of some of them counts as one of all. */
  private record(call: Call, covers: Contents, reading: Reading): void {
    this.ledger.apply({ kind: 'tested', run: { ...reading, covers, suite: '', atMs: call.atMs } })
    this.runs.push({ call, outcome: reading.outcome })
  }

  private ending(turn: readonly Event[], paths: string[], task: string | undefined): Omit<Untested, 'isTestedLater'> {
    const { files: changed, lastRun } = this.ledger
    const root = pathIn(this.project, '.')
    const files = paths.map((path) => (isWithin(path, root) ? below(path, root) : path))
    const states = paths.flatMap((path) => changed.get(path) ?? [])
    const lastChange = this.writers[states.reduce((last, { written }) => Math.max(last, Number(written)), 0)] as Call
    const last = turn.findLast(({ kind }) => kind === 'said' || kind === 'call') ?? lastChange
    const message = last.kind === 'said' ? last.text : undefined
    const isStatement = message !== undefined && !asksUser(message)
    return {
      atMs: last.atMs,
      isClaimedDone: !admits(message ?? '', 'unchecked') && (isStatement || task !== undefined),
      claim: (isStatement ? message : (task ?? message ?? '')).trim().split('\n', 1)[0] ?? '',
      finding: findingOf(files, states.every(({ run }) => run) ? states[0]?.run : undefined, lastRun),
      files,
      lastChange,
    }
  }
}

function taskCompletedBy({ tool, input, result }: Call): string | undefined {
  if (result?.outcome !== 'ok' || result.details.success === false) return undefined
  if (tool === 'TodoWrite') return newlyCompleted(input, result.details)
  return input.status === 'completed' ? `Task ${input.taskId} completed` : undefined
}
