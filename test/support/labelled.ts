import fs from 'node:fs'

/** Only ever judged. Some would wipe a machine. */
export const LABELLED = fs
  .readFileSync(new URL('../guard/labelled.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
