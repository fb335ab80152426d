import { buildApplication, buildRouteMap, run, type StricliProcess, text_en } from '@stricli/core'
import { messageOf } from '../core/errors.ts'
import { printable } from '../core/text/printable.ts'

declare const VERSION: string

type Routes = Parameters<typeof buildRouteMap<string>>[0]['routes']

function oneLine(error: unknown): string {
  return `jackline: ${printable(messageOf(error))}`
}

/** Runs the command that the process's arguments name. */
export function runApplication(routes: Routes): void {
  const application = buildApplication(
    buildRouteMap({ routes, docs: { brief: 'Lets a coding agent work at full speed while its user loses nothing' } }),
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
}
