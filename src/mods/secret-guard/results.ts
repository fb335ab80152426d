import type { EngineInterface, ToolCallResult } from 'claude-code'
import type { Redactor } from '../../core/secrets/redactor.ts'
import { savedOutputsIn } from '../../core/secrets/saved-output.ts'
import { scrubbed } from '../../core/secrets/scrub.ts'

/** Under the 4 MiB that the host reads or writes at once, even after markers have made it longer. */
const PIECE_BYTES = 1_000_000

/** The host keeps its own copy of a result that is returned as it came, so a changed one is built anew. */
export async function scrubbedResult(
  $: EngineInterface,
  answer: ToolCallResult,
  redactor: Redactor,
): Promise<ToolCallResult> {
  if (answer.deny !== undefined) return scrubbed(answer, redactor)
  const { result, context, text = '' } = answer
  await scrubSavedOutputs($, result, text, redactor)

  if (answer.isError) {
    const before = { text: text || String(result ?? ''), result, context }
    const after = scrubbed(before, redactor)
    return after === before ? answer : { deny: after.text }
  }
  const before = { result, context }
  const after = scrubbed(before, redactor)
  return after === before
    ? answer
    : ({ result: after.result, ...(after.context && { context: after.context }) } as ToolCallResult)
}

export async function scrubSavedOutputs(
  $: EngineInterface,
  result: unknown,
  text: string,
  redactor: Redactor,
): Promise<void> {
  for (const path of await savedOutputsIn(result, text, () => $.session.id())) {
    if (await $.fs.exists(path)) await scrubFile($, path, redactor)
  }
}

async function scrubFile($: EngineInterface, path: string, redactor: Redactor): Promise<void> {
  const { size } = await $.fs.stat(path)
  const bytes = new Uint8Array(size)
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    const { base64 } = await $.fs.read(path, { as: 'bytes', offset, length: Math.min(PIECE_BYTES, size - offset) })
    bytes.set(Uint8Array.fromBase64(base64), offset)
  }
  const saved = new TextDecoder().decode(bytes)
  const shown = redactor.redact(saved)
  if (shown === saved) return
  await $.fs.write(path, shown.slice(0, PIECE_BYTES))
  for (let at = PIECE_BYTES; at < shown.length; at += PIECE_BYTES) {
    await $.process.run(['sh', '-c', 'cat >> "$0"', path], { stdin: shown.slice(at, at + PIECE_BYTES) })
  }
}
