import fs from 'node:fs'
import { buildApplication, buildCommand, buildRouteMap, run, type StricliProcess, text_en } from '@stricli/core'
import { messageOf } from '../core/errors.ts'
import { printable } from '../core/text/printable.ts'
import { type Part, main as runHook } from '../hook/main.ts'
import { allow } from './allow.ts'
import { check } from './check.ts'
import { log } from './log.ts'
import { plan } from './plan.ts'
import { redact } from './redact.ts'
import { replay } from './replay.ts'
import { rules } from './rules.ts'
import { score } from './score.ts'
import { trust } from './trust.ts'
import { undo } from './undo.ts'
import { usage } from './usage.ts'

declare const VERSION: string

function hookCommand(part: Part, brief: string): ReturnType<typeof buildCommand> {
  const func = async (): Promise<void> => {
    process.exitCode = await runHook(part, fs.readFileSync(0, 'utf8'))
  }
  return buildCommand({ func, parameters: {}, docs: { brief } })
}

function oneLine(error: unknown): string {
  return `jackline: ${printable(messageOf(error))}`
}

const application = buildApplication(
  buildRouteMap({
    routes: {
      check,
      undo,
      log,
      allow,
      rules,
      redact,
      trust,
      plan,
      score,
      usage,
      replay,
      hook: hookCommand('hook', 'Run every guard as a classic hook: the event on stdin, the answer on stdout'),
      guard: hookCommand('guard', 'Run the command guard alone as a classic hook'),
      shield: hookCommand('shield', 'Refuse calls that would print a secret, as a classic hook: exit 2 and the reason'),
    },
    docs: { brief: 'Lets a coding agent work at full speed while its user loses nothing' },
  }),
  {
    name: 'jackline',
    versionInfo: { currentVersion: VERSION },
    scanner: { allowArgumentEscapeSequence: true, caseStyle: 'allow-kebab-for-camel' },
    localization: { text: { ...text_en, exceptionWhileRunningCommand: oneLine } },
    determineExitCode: () => 2,
  },
)

// `jackline check --batch | head` is not an error.
process.stdout.on('error', () => process.exit(0))

void run(application, process.argv.slice(2), { process: process as StricliProcess }).then(() => {
  // The library reports usage errors with negative codes.
  if (Number(process.exitCode) < 0) process.exitCode = 2
})
