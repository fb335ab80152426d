// Spreads the reading of a large history over the machine's cores.

import { once } from 'node:events'
import os from 'node:os'
import { Worker } from 'node:worker_threads'
import type { RequestLog } from '../../core/history/usage/request-log.ts'
import type { Transcript } from './files.ts'
import type { Progress } from './progress.ts'
import { type Queue, type Read, readQueue } from './read-requests.ts'

/** Less than this is read before another thread has started. */
const BYTES_PER_THREAD = 40e6
/** Each costs about 15 MB. */
const MOST_THREADS = 3
/** Nearly all that a thread makes is dropped at once, so a larger nursery would only take memory. */
const LIMITS = { maxYoungGenerationSizeMb: 4 }

/** In the order of the files. */
export async function readLogs(files: readonly Transcript[], progress: Progress): Promise<RequestLog[]> {
  let bytes = 0
  const reached = files.map((file) => (bytes += file.bytes))
  const threads = Math.min(os.availableParallelism(), MOST_THREADS, files.length, Math.ceil(bytes / BYTES_PER_THREAD))
  const queue: Queue = {
    files: files.map(({ path, session }) => ({ path, session })),
    taken: new Int32Array(new SharedArrayBuffer(4)),
  }
  const others = Array.from({ length: threads - 1 }, async (): Promise<Read[]> => {
    const worker = new Worker(`${__dirname}/jackline.cjs`, {
      argv: ['--as-thread'],
      workerData: queue,
      resourceLimits: LIMITS,
    })
    return (await once(worker, 'message'))[0]
  })
  const own = readQueue(queue, (at) => progress.show(reached[at - 1] ?? 0, bytes))
  const logs = new Array<RequestLog>(files.length)
  for (const [at, log] of [own, ...(await Promise.all(others))].flat()) logs[at] = log
  return logs
}
