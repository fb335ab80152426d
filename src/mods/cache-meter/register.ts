import type { On } from 'claude-code'
import { ignore } from '../../core/errors.ts'
import { MAIN } from '../../core/meters/cache-log.ts'

import { CACHE_METER, noteCompaction, noteStep, showStatus, startOver, summary } from './watch.ts'

export function register(on: On): void {
  on('session.start', async ($, event, next) => {
    await $.command.register(CACHE_METER)
    return next(event)
  })
  on('session.end', ($, event, next) => {
    startOver($)
    return next(event)
  })
  on('command.run', { command: 'cache-meter' }, async ($) => ({ text: await summary($) }))

  // No request waits for the meter.
  on('turn.step', async function* ($, event, next) {
    const sentMs = $.clock.now().catch(Date.now)
    const result = yield* next(event)
    if (result.usage) noteStep($, event, result.usage, sentMs)
    return result
  })
  on('classic.PostCompact', ($, event, next) => {
    noteCompaction($, event.agent_id ?? MAIN)
    return next(event)
  })
  on('command.run', { command: 'context-meter' }, async ($, event, next) => {
    const result = await next(event)
    $.clock.after(1, () => void showStatus($).catch(ignore))
    return result
  })
}
