// The program that users start. The hooks and the status line run all the time, so they do without the command line's parser.

import fs from 'node:fs'
import type { Part } from '../hook/main.ts'
import { isCached, modules, writeCache } from './loader.ts'

declare const KEYS: Readonly<Record<'hook' | 'statusLine' | 'cli' | 'thread' | 'warmUp', string>>

async function runHook(part: Part): Promise<number> {
  const event = process.env.JACKLINE_CHECKPOINT ?? fs.readFileSync(0, 'utf8')
  const exitCode = await (modules[KEYS.hook] as typeof import('../hook/main.ts')).main(part, event)
  await keepCompiled()
  return exitCode
}

async function runStatusLine(): Promise<void> {
  const { statusLine } = modules[KEYS.statusLine] as typeof import('../hook/status-line.ts')
  fs.writeFileSync(1, await statusLine(fs.readFileSync(0, 'utf8'), process.env))
  await keepCompiled()
}

/** In a read-only install, calls are only slower. */
async function keepCompiled(): Promise<void> {
  if (!isCached())
    await writeCache(() => (modules[KEYS.warmUp] as typeof import('./warm-up.ts')).warmUp()).catch(() => {})
}

const [command, ...rest] = process.argv.slice(2)
const isHook = (command === 'hook' || command === 'guard' || command === 'shield') && rest.length === 0

if (isHook) {
  // Exiting outright saves Node's tidying up, which every tool call would wait for.
  runHook(command).then(
    (exitCode) => process.exit(exitCode),
    (error: unknown) => {
      // Claude Code runs the command after any other failure, and refuses it after exit code 2.
      process.stderr.write(`jackline guard: held this command, because the guard could not start (${error})\n`)
      process.exitCode = 2
    },
  )
} else if (command === 'statusline' && rest.length === 0) void runStatusLine()
else void modules[command === '--as-thread' ? KEYS.thread : KEYS.cli]
