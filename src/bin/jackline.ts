// The program that users start. Every tool call waits for the hook, so it has its own small bundle, run from V8's
// code cache; only the other commands load the CLI.

import fs from 'node:fs'
import vm from 'node:vm'
import type { Part } from '../hook/main.ts'

declare const HOOK_BUNDLE_HASH: string

type Hook = typeof import('../hook/main.ts')

const FILENAME = `${__dirname}/hook.cjs`

function load(source: string, cachedData?: Buffer): { hook: Hook; script: vm.Script } {
  const script = new vm.Script(`(function (module, require) {${source}\n})`, { filename: FILENAME, cachedData })
  const bundle = { exports: {} as Hook }
  script.runInThisContext()(bundle, require)
  return { hook: bundle.exports, script }
}

async function runHook(part: Part): Promise<number> {
  const event = process.env.JACKLINE_CHECKPOINT ?? fs.readFileSync(0, 'utf8')
  // Loading a cache takes as long as it is large, so each holds only what one kind of event runs.
  const name = /"hook_event_name": ?"(PostToolUse|UserPromptSubmit|Stop)/.exec(event)?.[1] ?? 'PreToolUse'
  const cachePath = `${__dirname}/${part}-${name}-${HOOK_BUNDLE_HASH}-${process.versions.v8}.cache`
  const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined
  const source = fs.readFileSync(FILENAME, 'latin1')
  const { hook, script } = load(source, cachedData)
  const exitCode = await hook.main(part, event)
  if (cachedData && !script.cachedDataRejected) return exitCode
  try {
    fs.accessSync(__dirname, fs.constants.W_OK)
    // V8 would share what it has compiled of the same text, and tells texts in a cache apart by their length alone.
    const fresh = load(source.replace(/\n$/, ' '))
    await hook.warmUp(fresh.hook, part, name)
    fs.writeFileSync(`${cachePath}.${process.pid}`, fresh.script.createCachedData())
    fs.renameSync(`${cachePath}.${process.pid}`, cachePath)
  } catch {
    // In a read-only install the hook is only slower.
  }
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
} else require(`${__dirname}/cli.cjs`)
