// Keeps the requests of each transcript, so that only files that have changed are read again.
//
// The file is four 32-bit numbers (version, checksum of all that follows it, length of the list, spare), the rows of
// every log, and the list of files as JSON. Whatever is wrong with it, it counts as empty.

import fs from 'node:fs'
import zlib from 'node:zlib'
import { nothingSkipped, type Skipped, skippedLines } from '../../core/history/records.ts'
import type { RequestLog } from '../../core/history/usage/request-log.ts'
import type { State } from '../../core/state/state.ts'
import { digest } from '../../core/text/digest.ts'
import type { Transcript } from './files.ts'

/** Raise it with any change to what a log holds, or to how a line is read. */
const VERSION = 1
const HEADER_BYTES = 16
const CHECKED_FROM = 8
const NOTHING_SKIPPED = nothingSkipped()

type Entry = [
  path: string,
  bytes: number,
  modifiedMs: number,
  changedMs: number,
  numbers: number,
  models: readonly string[],
  cwd: string | null,
  session: string | null,
  skipped: Skipped | null,
]

export class UsageIndex {
  private readonly path: string

  constructor(
    private readonly state: State,
    private readonly root: string,
  ) {
    this.path = state.path('usage', `${digest(root)}.index`)
  }

  /** The log of each file that is as it was. `isExact` says that the index holds those and no other. */
  recall(files: readonly Transcript[]): { logs: (RequestLog | undefined)[]; isExact: boolean } {
    const { entries, numbers } = this.read() ?? { entries: [], numbers: new Float64Array() }
    const places = new Map<string, number>()
    for (let at = 0; at < files.length; at++) places.set(this.nameOf(files[at] as Transcript), at)
    const logs = new Array<RequestLog | undefined>(files.length).fill(undefined)
    let start = 0
    // Taking a tuple apart by its numbers is much faster, in code that runs once, than by a pattern.
    for (const entry of entries) {
      const at = places.get(entry[0]) ?? -1
      const file = files[at]
      if (file?.bytes === entry[1] && file.modifiedMs === entry[2] && file.changedMs === entry[3]) {
        logs[at] = {
          rows: numbers.subarray(start, start + entry[4]),
          models: entry[5],
          cwd: entry[6] ?? undefined,
          session: entry[7] ?? undefined,
          skipped: entry[8] ?? NOTHING_SKIPPED,
        }
      }
      start += entry[4]
    }
    return { logs, isExact: entries.length === files.length && !logs.includes(undefined) }
  }

  async keep(files: readonly Transcript[], logs: readonly RequestLog[]): Promise<void> {
    const entries: Entry[] = []
    const parts: Uint8Array[] = []
    for (const [at, file] of files.entries()) {
      const { rows, models, cwd = null, session = null, skipped } = logs[at] as RequestLog
      if (skipped.unreadableFiles > 0) continue
      const noted = skippedLines(skipped) > 0 ? skipped : null
      const { bytes, modifiedMs, changedMs } = file
      entries.push([this.nameOf(file), bytes, modifiedMs, changedMs, rows.length, models, cwd, session, noted])
      parts.push(new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength))
    }
    const list = Buffer.from(JSON.stringify(entries))
    const whole = Buffer.concat([Buffer.alloc(HEADER_BYTES), ...parts, list])
    whole.writeUInt32LE(VERSION, 0)
    whole.writeUInt32LE(list.length, CHECKED_FROM)
    whole.writeUInt32LE(zlib.crc32(whole.subarray(CHECKED_FROM)), 4)
    await this.state.withWorkFolder(async (folder) => {
      fs.writeFileSync(`${folder}/index`, whole, { mode: 0o600 })
      fs.renameSync(`${folder}/index`, this.path)
    })
  }

  private nameOf({ path }: Transcript): string {
    return path.slice(this.root.length + 1)
  }

  private read(): { entries: Entry[]; numbers: Float64Array } | undefined {
    try {
      const whole = fs.readFileSync(this.path)
      if (whole.readUInt32LE(0) !== VERSION) return undefined
      if (whole.readUInt32LE(4) !== zlib.crc32(whole.subarray(CHECKED_FROM))) return undefined
      const listStart = whole.length - whole.readUInt32LE(CHECKED_FROM)
      return {
        entries: JSON.parse(whole.toString('utf8', listStart)),
        numbers: new Float64Array(whole.buffer, whole.byteOffset + HEADER_BYTES, (listStart - HEADER_BYTES) / 8),
      }
    } catch {
      return undefined
    }
  }
}
