// The program that users start. Every tool call waits for the hook, so it does without the command line's parser.

import fs from 'node:fs'
import type { Part } from '../hook/main.ts'
import { isCached, modules, writeCache } from './loader.ts'

declare const KEYS: Readonly<Record<'hook' | 'cli' | 'warmUp', string>>

async function runHook(part: Part): Promise<number> {
  const event = process.env.JACKLINE_CHECKPOINT ?? fs.readFileSync(0, 'utf8')
  const exitCode = await (modules[KEYS.hook] as typeof import('../hook/main.ts')).main(part, event)
  // In a read-only install the hook is only slower.
  if (!isCached())
    await writeCache(() => (modules[KEYS.warmUp] as typeof import('./warm-up.ts')).warmUp()).catch(() => {})
  return exitCode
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
} else void modules[KEYS.cli]
