import type { EngineInterface, On } from 'claude-code'
import { cannotTell, judge } from '../../core/guard/judge.ts'
import { refusal } from '../../core/guard/report/refusal.ts'
import { modHost, whereaboutsOf } from '../mod-host.ts'

const CANCEL = 'Cancel'
const RUN = 'Run it'

export function register(on: On): void {
  on('tool.call', { tool: ['Bash', 'Monitor'] }, async ($, event, next) => {
    const deny = event.command === undefined ? undefined : await objection($, event.command)
    return deny === undefined ? next(event) : { deny }
    // The host would run the command after a hook that fails.
  }).catch((_$, event, next) =>
    next.called ? next(event) : { deny: refusal(cannotTell(next.error.message), 'unasked') },
  )
}

/** Why the command may not run. Undefined if it loses nothing, or the user lets it. */
async function objection($: EngineInterface, command: string): Promise<string | undefined> {
  const judgement = await judge({ command, host: modHost($), locate: () => whereaboutsOf($) })
  if (judgement.verdict === 'pass') return undefined
  const answer = await $.ui
    .ask(`${judgement.report}\nRun it?`, { header: 'Blast radius', options: [CANCEL, RUN] })
    .catch(() => undefined)
  if (answer === RUN) return undefined
  if (answer === undefined) return refusal(judgement, 'unasked')
  return refusal(judgement, 'declined') + (answer === CANCEL ? '' : `\nThey wrote: ${answer}`)
}
