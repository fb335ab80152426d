// npm run bench [-- COMMANDS.jsonl]: times the guard beside its peers, taking turns in one run.
// With a file of {command} lines, it also measures how many of them are held in a project with nothing uncommitted.

import os from 'node:os'
import { accuracy } from './accuracy.ts'
import { hookTimes } from './hook.ts'
import { hostTimes } from './host.ts'
import { largeRepositoryTimes } from './large-repository.ts'
import { printTable, type Row } from './table.ts'
import { checkpointTimes, saveTimes } from './undo.ts'

const [corpus] = process.argv.slice(2)
console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model}`)

const sections: [string, string, () => Promise<Row[]>][] = [
  ['Time added to a call in the real Claude Code', 'cc-safety-net', hostTimes],
  ['Time that the hook adds to `node -e 0`', 'cc-safety-net', hookTimes],
  ['A report in a repository of 50,000 files', 'git status', largeRepositoryTimes],
  ['The hook saving a loss, as a whole process', 'cp -a', saveTimes],
  ['The hook taking a checkpoint among 50,000 files, as a whole process', 'git status', checkpointTimes],
]
for (const [title, peer, measure] of sections) {
  const rows = await measure()
  printTable(title, peer, rows)
  if (rows.some(({ ours, theirs, target }) => target !== undefined && ours / theirs > target)) process.exitCode = 1
}
await accuracy(corpus)
