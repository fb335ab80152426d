// Counts each request once, though a resumed or forked conversation repeats it in another file.

import type { Request } from '../../usage/tokens.ts'
import { AT_MS, ID, isCopiedAt, OUTPUT, type RequestLog, ROW, requestAt } from './request-log.ts'
import { Slots } from './slots.ts'

export interface Source {
  readonly session: string
  /** The name of the project's folder of transcripts. */
  readonly folder: string
  readonly log: RequestLog
}

export type Visit = (request: Request, atMs: number, owner: Source) => void

/**
 * A request has the counts of its line with the most output, and the time of its earliest. It belongs to the
 * conversation that does not mark it as copied, or else to the one that ended first.
 */
export class Requests {
  private readonly sources: readonly Source[]
  private readonly slots: Slots
  private readonly times: Float64Array
  private readonly owners: Uint32Array
  private readonly isOwnerCopy: Uint8Array
  private readonly fullestSources: Uint32Array
  private readonly fullestRows: Uint32Array

  constructor(sources: readonly Source[]) {
    const endOf = ({ log: { rows } }: Source): number => rows[rows.length - ROW + AT_MS] ?? 0
    this.sources = sources.toSorted((one, other) => endOf(one) - endOf(other) || 0)
    const most = sources.reduce((sum, { log }) => sum + log.rows.length / ROW, 0)
    this.slots = new Slots(most)
    this.times = new Float64Array(most)
    this.owners = new Uint32Array(most)
    this.isOwnerCopy = new Uint8Array(most)
    this.fullestSources = new Uint32Array(most)
    this.fullestRows = new Uint32Array(most)
    for (let number = 0; number < sources.length; number++) this.take((this.sources[number] as Source).log, number)
  }

  forEach(visit: Visit): void {
    const { sources, times, owners, fullestSources, fullestRows } = this
    for (let slot = 0, { size } = this.slots; slot < size; slot++) {
      const { log } = sources[fullestSources[slot] as number] as Source
      const owner = sources[owners[slot] as number] as Source
      visit(requestAt(log, fullestRows[slot] as number), times[slot] as number, owner)
    }
  }

  private take(log: RequestLog, number: number): void {
    const { slots, times, owners, isOwnerCopy, fullestSources, fullestRows } = this
    const { rows } = log
    for (let at = 0; at < rows.length; at += ROW) {
      const atMs = rows[at + AT_MS] as number
      const { size } = slots
      const slot = slots.slotOf(rows[at + ID] as number)
      const isNew = slot === size
      if (isNew || atMs < (times[slot] as number)) times[slot] = atMs
      if (isNew || (isOwnerCopy[slot] && !isCopiedAt(log, at))) {
        owners[slot] = number
        isOwnerCopy[slot] = isCopiedAt(log, at) ? 1 : 0
      }
      if (isNew || (rows[at + OUTPUT] as number) > this.outputIn(slot)) {
        fullestSources[slot] = number
        fullestRows[slot] = at
      }
    }
  }

  private outputIn(slot: number): number {
    const { log } = this.sources[this.fullestSources[slot] as number] as Source
    return log.rows[(this.fullestRows[slot] as number) + OUTPUT] as number
  }
}
