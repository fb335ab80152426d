// Reads the requests of transcripts. Each thread that runs this takes the next file that none has taken.

import { recordOf } from '../../core/history/records.ts'
import { GLANCE_BYTES, holdsNoRequest } from '../../core/history/usage/glance.ts'
import { type RequestLog, RequestLogWriter } from '../../core/history/usage/request-log.ts'
import type { Transcript } from './files.ts'
import { eachLine } from './lines.ts'

const CLOSING_BRACE = 125

export interface Queue {
  readonly files: readonly Pick<Transcript, 'path' | 'session'>[]
  /** How many of them have been taken, in memory that the threads share. */
  readonly taken: Int32Array
}

export type Read = [at: number, log: RequestLog]

export function readQueue({ files, taken }: Queue, onTake?: (at: number) => void): Read[] {
  const read: Read[] = []
  for (;;) {
    const at = Atomics.add(taken, 0, 1)
    const file = files[at]
    if (!file) return read
    onTake?.(at)
    read.push([at, readRequests(file.path, file.session)])
  }
}

function readRequests(path: string, session: string | undefined): RequestLog {
  const writer = new RequestLogWriter(path, session)
  eachLine(path, writer.skipped, (bytes, start, end, isEnded) => {
    const looksWhole = isEnded && bytes[end - 1] === CLOSING_BRACE
    if (looksWhole && holdsNoRequest(bytes.toString('latin1', start, Math.min(end, start + GLANCE_BYTES)))) return
    const record = recordOf(bytes.toString('utf8', start, end), isEnded, writer.skipped)
    if (record) writer.add(record)
  })
  return writer.finish()
}
