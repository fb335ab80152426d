// npm run bench [-- [--only WORD] [--history CONFIG_DIR] [COMMANDS.jsonl]]: times Jackline beside its peers, taking turns in one run.
// With a file of {command} lines, it also measures how many of them are held in a project with nothing uncommitted.

import os from 'node:os'
import { parseArgs } from 'node:util'
import { accuracy } from './accuracy.ts'
import { hookTimes } from './hook.ts'
import { hostTimes } from './host.ts'
import { largeRepositoryTimes } from './large-repository.ts'
import { falseHits, redactionTimes } from './secrets.ts'
import { printTable, type Row } from './table.ts'
import { checkpointTimes, saveTimes } from './undo.ts'
import { usageFigures } from './usage.ts'

const { values, positionals } = parseArgs({
  options: { only: { type: 'string' }, history: { type: 'string' } },
  allowPositionals: true,
})
console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model}`)

function timed(title: string, peer: string, measure: () => Promise<Row[]>): () => Promise<void> {
  return async () => {
    const rows = await measure()
    printTable(title, peer, rows)
    if (rows.some(({ ours, theirs, target }) => target !== undefined && ours / theirs > target)) process.exitCode = 1
  }
}

const SECTIONS = {
  host: timed('Time added to a call in the real Claude Code', 'cc-safety-net', hostTimes),
  hook: timed('Time that the hook adds to `node -e 0`', 'cc-safety-net', hookTimes),
  report: timed('A report in a repository of 50,000 files', 'git status', largeRepositoryTimes),
  save: timed('The hook saving a loss, as a whole process', 'cp -a', saveTimes),
  checkpoint: timed(
    'The hook taking a checkpoint among 50,000 files, as a whole process',
    'git status',
    checkpointTimes,
  ),
  redaction: timed('Redacting 10 MB with 200 known values', 'secretlint', redactionTimes),
  usage: () => usageFigures(values.history),
  hits: falseHits,
  accuracy: () => accuracy(positionals[0]),
}
for (const [name, run] of Object.entries(SECTIONS)) if (name === (values.only ?? name)) await run()
