// Adds requests up by day, conversation, project or model.

import { localTime } from '../../text/time.ts'
import type { Prices } from '../../usage/prices.ts'
import type { Request, Tokens } from '../../usage/tokens.ts'
import { addSkipped, isFolderOf, nothingSkipped, type Skipped } from '../records.ts'
import { Requests, type Source } from './requests.ts'

export const GROUPINGS = ['day', 'session', 'project', 'model'] as const
export const NO_DAY = 'unknown'

export type Grouping = (typeof GROUPINGS)[number]

/** An open end is infinite. */
export interface Period {
  readonly sinceMs: number
  /** The first moment that is left out. */
  readonly untilMs: number
}

export interface Total extends Tokens {
  readonly requests: number
  /** In dollars, of the requests that have a price. Null if none of them has. */
  readonly cost: number | null
  readonly unpricedRequests: number
}

export interface Row extends Total {
  readonly key: string
  /** These two are given for a conversation. */
  readonly project?: string
  readonly lastActive?: string | null
}

export interface UsageReport {
  readonly by: Grouping
  readonly rows: readonly Row[]
  readonly totals: Total
  readonly unpricedModels: readonly string[]
  readonly skipped: Skipped
}

export type PricedVisit = (request: Request, cost: number | undefined, atMs: number, owner: Source) => void

export class Sum {
  requests = 0
  input = 0
  output = 0
  cacheRead = 0
  cacheWrite = 0
  cacheWrite1h = 0
  dollars = 0
  unpricedRequests = 0

  add(request: Request, cost: number | undefined): void {
    this.requests++
    this.input += request.input
    this.output += request.output
    this.cacheRead += request.cacheRead
    this.cacheWrite += request.cacheWrite
    this.cacheWrite1h += request.cacheWrite1h
    if (cost === undefined) this.unpricedRequests++
    else this.dollars += cost
  }

  total(): Total {
    const { dollars, unpricedRequests, ...counts } = this
    const hasNoPrice = unpricedRequests > 0 && unpricedRequests === this.requests
    return { ...counts, cost: hasNoPrice ? null : Number(dollars.toFixed(8)), unpricedRequests }
  }
}

export class Usage {
  private readonly requests: Requests
  private readonly projects = new Map<string, string>()
  private day = { key: NO_DAY, startMs: 0, endMs: 0 }

  constructor(
    private readonly sources: readonly Source[],
    private readonly prices: Prices,
    private readonly period: Period,
  ) {
    this.requests = new Requests(sources)
  }

  forEach(visit: PricedVisit): void {
    const { sinceMs, untilMs } = this.period
    const isAllTime = sinceMs === -Infinity && untilMs === Infinity
    this.requests.forEach((request, atMs, owner) => {
      if (isAllTime || (atMs >= sinceMs && atMs < untilMs)) visit(request, this.prices.costOf(request), atMs, owner)
    })
  }

  report(by: Grouping): UsageReport {
    const groups = new Map<string, { sum: Sum; owner: Source; lastMs: number }>()
    const totals = new Sum()
    const unpriced = new Set<string>()
    this.forEach((request, cost, atMs, owner) => {
      const key =
        by === 'day' ? this.dayOf(atMs) : by === 'model' ? request.model : owner[by === 'session' ? by : 'folder']
      let group = groups.get(key)
      if (!group) {
        group = { sum: new Sum(), owner, lastMs: 0 }
        groups.set(key, group)
      }
      if (atMs > group.lastMs && atMs < Infinity) group.lastMs = atMs
      group.sum.add(request, cost)
      totals.add(request, cost)
      if (cost === undefined) unpriced.add(request.model)
    })
    const isInTime = by === 'day' || by === 'session'
    const rows = [...groups]
      .sort(([, a], [, b]) => (isInTime ? a.lastMs - b.lastMs : b.sum.dollars - a.sum.dollars))
      .map(([key, { sum, owner, lastMs }]) => ({
        key: by === 'project' ? this.projectOf(key) : key,
        ...(by === 'session' && {
          project: this.projectOf(owner.folder),
          lastActive: lastMs > 0 ? new Date(lastMs).toISOString() : null,
        }),
        ...sum.total(),
      }))
    const skipped = this.sources.reduce((sum, { log }) => addSkipped(sum, log.skipped), nothingSkipped())
    return { by, rows, totals: totals.total(), unpricedModels: [...unpriced].sort(), skipped }
  }

  /** In the machine's time zone. Requests come in runs of one day, which is kept. */
  dayOf(atMs: number): string {
    if (atMs === Infinity) return NO_DAY
    if (atMs < this.day.startMs || atMs >= this.day.endMs) {
      const [startMs, endMs] = [new Date(atMs).setHours(0, 0, 0, 0), new Date(atMs).setHours(24, 0, 0, 0)]
      this.day = { key: localTime(atMs).slice(0, 10), startMs, endMs }
    }
    return this.day.key
  }

  /** A folder's name has lost the path's punctuation, which its conversations still have. */
  private projectOf(folder: string): string {
    if (this.projects.size === 0) {
      for (const { folder: name, log } of this.sources) {
        if (log.cwd !== undefined && isFolderOf(log.cwd, name)) this.projects.set(name, log.cwd)
        else if (!this.projects.has(name)) this.projects.set(name, name)
      }
    }
    return this.projects.get(folder) ?? folder
  }
}
