// The requests of one transcript as rows of numbers, which are small, cross threads and are stored as they are.

import { digest } from '../../text/digest.ts'
import type { Fields } from '../../tools.ts'
import type { Request } from '../../usage/tokens.ts'
import { nothingSkipped, replyIn, type Skipped, textIn, timeOf } from '../records.ts'

export const ID = 0
export const AT_MS = 1
export const OUTPUT = 2
const FLAGS = 3
export const ROW = 9

const [FAST, US_ONLY, COPIED] = [1, 2, 4]
/** As many hex digits as a number holds exactly. */
const ID_DIGITS = 13

export interface RequestLog {
  /** A request with no time has `Infinity`, so that a copy with a time is earlier. */
  readonly rows: Float64Array
  readonly models: readonly string[]
  readonly cwd: string | undefined
  /** The conversation, where the file's place does not give it. */
  readonly session: string | undefined
  readonly skipped: Skipped
}

export class RequestLogWriter {
  readonly skipped = nothingSkipped()
  private readonly rows: number[] = []
  private readonly starts = new Map<string, number>()
  private readonly models: string[] = []
  private cwd: string | undefined
  private namedSession: string | undefined

  constructor(
    private readonly path: string,
    private readonly session: string | undefined,
  ) {}

  add(record: Fields): void {
    const reply = replyIn(record)
    if (!reply) return
    const { rows, models } = this
    const { id = `${this.path} ${rows.length}`, request } = reply
    const known = this.starts.get(id)
    if (known !== undefined && request.output <= (rows[known + OUTPUT] as number)) return

    const at = known ?? rows.length
    if (known === undefined) {
      this.starts.set(id, at)
      this.cwd ??= textIn(record.cwd)
      this.namedSession ??= textIn(record.sessionId)
      rows.push(Number.parseInt(digest(id).slice(0, ID_DIGITS), 16), timeOf(record) || Infinity)
    }
    if (!models.includes(request.model)) models.push(request.model)
    const isCopied = record.forkedFrom !== undefined || record.sessionId !== (this.session ?? this.namedSession)
    rows[at + OUTPUT] = request.output
    rows[at + FLAGS] = (request.isFast ? FAST : 0) | (request.isUsOnly ? US_ONLY : 0) | (isCopied ? COPIED : 0)
    rows[at + 4] = models.indexOf(request.model)
    rows[at + 5] = request.input
    rows[at + 6] = request.cacheRead
    rows[at + 7] = request.cacheWrite
    rows[at + 8] = request.cacheWrite1h
  }

  finish(): RequestLog {
    const { models, cwd, skipped } = this
    const session = this.session === undefined ? this.namedSession : undefined
    return { rows: new Float64Array(this.rows), models, cwd, session, skipped }
  }
}

export function requestAt({ rows, models }: RequestLog, at: number): Request {
  const flags = rows[at + FLAGS] as number
  return {
    model: models[rows[at + 4] as number] as string,
    input: rows[at + 5] as number,
    output: rows[at + OUTPUT] as number,
    cacheRead: rows[at + 6] as number,
    cacheWrite: rows[at + 7] as number,
    cacheWrite1h: rows[at + 8] as number,
    isFast: (flags & FAST) !== 0,
    isUsOnly: (flags & US_ONLY) !== 0,
  }
}

/** Whether the line says that it was first written in another conversation. */
export function isCopiedAt({ rows }: RequestLog, at: number): boolean {
  return ((rows[at + FLAGS] as number) & COPIED) !== 0
}
