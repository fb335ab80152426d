// Reads the requests of transcripts. Each thread that runs this takes the next file that none has taken.

import { recordOf } from '../../core/history/records.ts'
import { GLANCE_BYTES, glanceAt, mayHaveMoreOutput, repeatsIn } from '../../core/history/usage/glance.ts'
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
    const text = looksWhole ? worthParsing(bytes, start, end, writer) : bytes.toString('utf8', start, end)
    const record = text && recordOf(text, isEnded, writer.skipped)
    if (record) writer.add(record)
  })
  return writer.finish()
}

function worthParsing(bytes: Buffer, start: number, end: number, writer: RequestLogWriter): string | undefined {
  const glance = glanceAt(bytes.toString('latin1', start, Math.min(end, start + GLANCE_BYTES)))
  if (glance.kind === 'no request') return undefined
  const output = glance.kind === 'reply' ? writer.outputOf(glance.id) : undefined
  if (output !== undefined && !mayHaveMoreOutput(bytes.toString('latin1', start, end), output)) return undefined
  const repeats = glance.kind === 'progress' ? repeatsIn(bytes.subarray(start, end)) : undefined
  return repeats
    ? bytes.toString('utf8', start, start + repeats[0]) + bytes.toString('utf8', start + repeats[1], end)
    : bytes.toString('utf8', start, end)
}
