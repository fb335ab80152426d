import { buildApplication, buildCommand, buildRouteMap, run, type StricliProcess, text_en } from '@stricli/core'
import { messageOf } from '../core/errors.ts'
import { printable } from '../core/text/printable.ts'
import { main as runHook } from '../hook/main.ts'
import { allow } from './allow.ts'
import { check } from './check.ts'
import { log } from './log.ts'
import { undo } from './undo.ts'

declare const VERSION: string

function hookCommand(brief: string): ReturnType<typeof buildCommand> {
  return buildCommand({ func: runHook, parameters: {}, docs: { brief } })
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
      hook: hookCommand('Run every guard as a classic hook: the event on stdin, the answer on stdout'),
      guard: hookCommand('Run the command guard alone as a classic hook'),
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
