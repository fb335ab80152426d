// Records that are only ever added to: one JSON object a line, each with the version of its format.

import type { Entry } from '../host.ts'
import type { Folder, State } from './state.ts'

const VERSION = 1

export async function addRecords(
  state: State,
  folder: Folder,
  stem: string,
  records: readonly object[],
): Promise<void> {
  // The line break comes first, so that a record that a full disk cut short cannot swallow the next.
  const text = records.map((record) => `\n${JSON.stringify({ version: VERSION, ...record })}`).join('')
  // Every tool call would wait for its own records.
  await state.host.append(state.path(folder, stem), text, folder === 'calls')
}

/** The stem under which a file's records were added. */
export function stemOf({ name }: Entry): string {
  return name.slice(0, name.indexOf('.'))
}

/** In no particular order, from the last `characters` of each file. A line that was cut short is passed over. */
export async function readRecords<T>(
  state: State,
  folder: Folder,
  files: readonly { name: string }[],
  characters = Number.POSITIVE_INFINITY,
): Promise<T[]> {
  const texts = await Promise.all(
    files.filter(({ name }) => name.endsWith('.jsonl')).map(({ name }) => state.host.read(state.path(folder, name))),
  )
  return texts.flatMap((text) =>
    text
      .slice(-characters)
      .split('\n')
      .flatMap((line) => parseRecord<T>(line) ?? []),
  )
}

/** Undefined unless the text is a whole record of this version. */
export function parseRecord<T>(text: string | undefined): T | undefined {
  try {
    const record = JSON.parse(text?.trim() || '{}')
    return record.version === VERSION ? record : undefined
  } catch {
    return undefined
  }
}

export function recordText(record: object): string {
  return `${JSON.stringify({ version: VERSION, ...record })}\n`
}
