// What a conversation has changed and tested. Facts are only ever added, so calls that run at once lose none.

import type { Proof } from './line/line.ts'
import type { Reading } from './results/outcome.ts'
import type { Census } from './suite.ts'
import type { Change, Contents, Scan } from './tree.ts'

export interface Attempt {
  /** The content that the agent had written when the run began. */
  readonly covers: Contents
  /** The same for runs whose counts can be compared. */
  readonly suite: string
  readonly narrowedTo?: string | undefined
  readonly command?: string | undefined
}

export interface Run extends Attempt, Reading {
  readonly atMs: number
  readonly census?: Census | undefined
  /** How a suite that failed before came to pass without being fixed. */
  readonly weakening?: string | undefined
}

export interface BackgroundRun extends Attempt, Proof {
  readonly task: string
  readonly outputPath: string
}

/** The scan before a stretch of calls. Undefined where the project is too large for one. */
export interface Baseline {
  readonly root: string
  readonly atMs: number
  readonly scan: Scan | undefined
  /** What other calls are known to have written since, which a call that outlasted them did not. */
  readonly recorded?: Contents
  /** Git has put other content in place since. */
  readonly isOvertaken?: boolean
}

/** When a call that may have written ran. */
export interface Window {
  /** The time of its baseline. */
  readonly sinceMs: number
  readonly fromMs: number
  readonly toMs: number
}

export type Fact =
  | ({ readonly kind: 'scanned' } & Baseline)
  | { readonly kind: 'wrote'; readonly window: Window }
  /** Each call is named by its start. */
  | { readonly kind: 'settled'; readonly calls: readonly number[] }
  | { readonly kind: 'changed'; readonly changes: readonly Change[] }
  | { readonly kind: 'brought' }
  | { readonly kind: 'seen'; readonly contents: Contents }
  | { readonly kind: 'executed'; readonly covers: Contents }
  | { readonly kind: 'started'; readonly run: BackgroundRun }
  | { readonly kind: 'tested'; readonly run: Run; readonly task?: string | undefined }
  | { readonly kind: 'named'; readonly task: string; readonly subject: string }
  | { readonly kind: 'warned'; readonly state?: string }
  | { readonly kind: 'turn' }

export interface ChangedFile {
  /** The content before the agent's change, or at the last pass. */
  readonly checked: string
  readonly written: string
  /** Differs from `written` after a stash, or an edit by someone else. */
  readonly present: string
  readonly isOfThisTurn: boolean
  /** The latest run since the change, which did not clear it. */
  readonly run?: Run
}

const MOST_BASELINES = 8

export class Ledger {
  readonly files = new Map<string, ChangedFile>()
  readonly running = new Map<string, BackgroundRun>()
  readonly subjects = new Map<string, string>()
  readonly remindedStates = new Set<string>()
  /** By time. Earlier ones serve the calls that were still running when their stretch was settled. */
  readonly baselines = new Map<number, Baseline>()
  /** Of the stretch that is open. */
  baseline: Baseline | undefined
  /** Not yet settled. */
  windows: Window[] = []
  lastRun: Run | undefined
  /** Kept until the whole suite passes. */
  lastFailure: Run | undefined
  /** Of this turn. */
  weakening: string | undefined
  warnings = 0

  get unchecked(): [path: string, file: ChangedFile][] {
    return [...this.files].filter(([, { checked, present }]) => present !== checked)
  }

  /** What a run that begins now would check. */
  get covers(): Contents {
    return Object.fromEntries(this.unchecked.map(([path, { written }]) => [path, written]))
  }

  apply(fact: Fact): void {
    switch (fact.kind) {
      case 'scanned':
        this.baseline = fact
        this.baselines.set(fact.atMs, fact)
        for (const atMs of [...this.baselines.keys()].slice(0, -MOST_BASELINES)) this.baselines.delete(atMs)
        break
      case 'wrote':
        this.windows.push(fact.window)
        break
      case 'settled':
        this.baseline = undefined
        this.windows = this.windows.filter(({ fromMs }) => !fact.calls.includes(fromMs))
        break
      case 'changed':
        this.change(fact.changes)
        break
      case 'brought':
        for (const [atMs, baseline] of this.baselines) this.baselines.set(atMs, { ...baseline, isOvertaken: true })
        break
      case 'seen':
        for (const [path, present] of Object.entries(fact.contents)) this.see(path, present)
        break
      case 'executed':
        this.clear(fact.covers)
        break
      case 'started':
        this.running.set(fact.run.task, fact.run)
        break
      case 'tested':
        this.running.delete(fact.task ?? '')
        this.applyRun(fact.run)
        break
      case 'named':
        this.subjects.set(fact.task, fact.subject)
        break
      case 'warned':
        this.warnings++
        if (fact.state) this.remindedStates.add(fact.state)
        break
      case 'turn':
        this.weakening = undefined
        for (const path of this.files.keys()) this.update(path, { isOfThisTurn: false })
    }
  }

  private change(changes: readonly Change[]): void {
    for (const { path, from, to } of changes) {
      const checked = this.files.get(path)?.checked ?? from
      if (to === checked) this.files.delete(path)
      else this.files.set(path, { checked, written: to, present: to, isOfThisTurn: true })
    }
    const written = Object.fromEntries(changes.map(({ path, to }) => [path, to]))
    for (const [atMs, baseline] of this.baselines)
      this.baselines.set(atMs, { ...baseline, recorded: { ...baseline.recorded, ...written } })
  }

  private see(path: string, present: string): void {
    const file = this.files.get(path)
    // Once the agent's change is out of the way, other content is someone else's.
    const isOthers = file?.present === file?.checked && present !== file?.written
    this.update(path, isOthers ? { present, checked: present } : { present })
  }

  private applyRun(run: Run): void {
    if (run.outcome !== 'unread') this.lastRun = run
    if (run.outcome === 'failed') this.lastFailure = run
    if (run.outcome === 'passed' && run.narrowedTo === undefined) {
      this.clear(run.covers)
      this.weakening = run.weakening ?? (this.lastFailure ? undefined : this.weakening)
      this.lastFailure = undefined
    }
    for (const [path, content] of Object.entries(run.covers)) {
      if (this.files.get(path)?.written === content) this.update(path, { run })
    }
  }

  private clear(covers: Contents): void {
    for (const [path, content] of Object.entries(covers)) {
      if (this.files.get(path)?.written === content) this.files.delete(path)
      else this.update(path, { checked: content })
    }
  }

  private update(path: string, fields: Partial<ChangedFile>): void {
    const file = this.files.get(path)
    if (file) this.files.set(path, { ...file, ...fields })
  }
}
