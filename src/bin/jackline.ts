// The program that users start. Every tool call waits for the hook, so it has its own small bundle, run from V8's
// code cache; only the other commands load the CLI.

import fs from 'node:fs'
import vm from 'node:vm'
import type { Part } from '../hook/main.ts'

declare const HOOK_BUNDLE_HASH: string

type Hook = typeof import('../hook/main.ts')

async function runHook(part: Part): Promise<number> {
  const filename = `${__dirname}/hook.cjs`
  const cachePath = `${__dirname}/hook-${HOOK_BUNDLE_HASH}-${process.versions.v8}.cache`
  const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined
  const source = `(function (module, require) {${fs.readFileSync(filename, 'utf8')}\n})`
  const script = new vm.Script(source, { filename, cachedData })
  const bundle = { exports: {} as Hook }
  script.runInThisContext()(bundle, require)
  const exitCode = await bundle.exports.main(part)
  if (cachedData && !script.cachedDataRejected) return exitCode
  try {
    fs.accessSync(__dirname, fs.constants.W_OK)
    await bundle.exports.warmUp()
    fs.writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData())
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
