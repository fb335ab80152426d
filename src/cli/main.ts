import {
  buildApplication,
  buildRouteMap,
  type CommandContext,
  type RouteMap,
  run,
  type StricliProcess,
  text_en,
} from '@stricli/core'
import { messageOf } from '../core/errors.ts'
import { printable } from '../core/text/printable.ts'
import { allow } from './allow.ts'
import { check } from './check.ts'
import { completionsOf } from './completions.ts'
import { doctor } from './doctor.ts'
import { described } from './help.ts'
import { guard, hook, shield } from './hooks.ts'
import { install } from './install.ts'
import { log } from './log.ts'
import { plan } from './plan.ts'
import { redact } from './redact.ts'
import { replay } from './replay.ts'
import { rules } from './rules.ts'
import { score } from './score.ts'
import { statusline } from './statusline.ts'
import { trust } from './trust.ts'
import { undo } from './undo.ts'
import { uninstall } from './uninstall.ts'
import { usage } from './usage.ts'

declare const VERSION: string

const BRIEF = 'Lets a coding agent work at full speed while its user loses nothing'

const routes: RouteMap<CommandContext> = buildRouteMap({
  routes: {
    install,
    doctor,
    uninstall,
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
    statusline,
    hook,
    guard,
    shield,
    completions: completionsOf(() => routes),
  },
  docs: {
    brief: BRIEF,
    fullDescription: described(`${BRIEF}.`, ['install', 'doctor', "check 'git reset --hard'", 'undo --help']),
  },
})

function oneLine(error: unknown): string {
  return `jackline: ${printable(messageOf(error))}`
}

export const application = buildApplication(routes, {
  name: 'jackline',
  versionInfo: { currentVersion: VERSION },
  scanner: { allowArgumentEscapeSequence: true, caseStyle: 'allow-kebab-for-camel' },
  localization: {
    text: {
      ...text_en,
      exceptionWhileRunningCommand: oneLine,
      exceptionWhileParsingArguments: (error, hasColour) =>
        oneLine(text_en.exceptionWhileParsingArguments(error, hasColour)),
      noCommandRegisteredForInput: ({ input, corrections }) =>
        oneLine(
          `there is no command ${input}; ${corrections.length > 0 ? `did you mean ${corrections.join(' or ')}?` : 'jackline --help lists them'}`,
        ),
    },
  },
  determineExitCode: () => 2,
})

export async function runCli(args: readonly string[]): Promise<void> {
  // `jackline check --batch | head` is not an error.
  process.stdout.on('error', () => process.exit(0))

  // The library reports each of several usage errors on a line of its own.
  let hasComplained = false
  const stderr = {
    write(text: string): void {
      if (!hasComplained) process.stderr.write(text)
      hasComplained = true
    },
  }
  const streams: StricliProcess = { stdout: process.stdout, stderr, env: process.env }

  await run(application, args[0] === 'help' ? [...args.slice(1), '--help'] : args, { process: streams })
  // The library reports usage errors with negative codes.
  if (streams.exitCode) process.exitCode = Number(streams.exitCode) < 0 ? 2 : streams.exitCode
}
