// A mod cannot append, so it rewrites a short file of its own, and starts another when that grows.

import type { EngineInterface } from 'claude-code'

const SEGMENT_CHARACTERS = 16_000
/** Long enough that a quick tool call's start and end are written together, after it. */
const DELAY_MS = 200

interface Segment {
  readonly path: string
  text: string
  written: Promise<void>
}

const latest = new Map<string, Segment>()
const waiting = new Set<Segment>()
let flushed: Promise<unknown> = Promise.resolve()

export async function append(
  $: EngineInterface,
  stem: string,
  text: string,
  newName: string,
  mayWait: boolean,
): Promise<void> {
  const last = latest.get(stem)
  const segment =
    last && last.text.length < SEGMENT_CHARACTERS
      ? last
      : { path: `${stem}.${newName}.jsonl`, text: '', written: Promise.resolve() }
  latest.set(stem, segment)
  segment.text += text
  if (!mayWait) return write($, segment)
  if (waiting.size === 0) $.clock.after(DELAY_MS, () => void flush($))
  waiting.add(segment)
}

/** Never rejects. */
export function flush($: EngineInterface): Promise<unknown> {
  if (waiting.size > 0)
    flushed = Promise.allSettled([flushed, ...[...waiting].map((segment) => write($, segment))]).then(() => {})
  waiting.clear()
  return flushed
}

function write($: EngineInterface, segment: Segment): Promise<void> {
  const rewrite = (): Promise<void> => $.fs.write(segment.path, segment.text)
  segment.written = segment.written.then(rewrite, rewrite)
  return segment.written
}
