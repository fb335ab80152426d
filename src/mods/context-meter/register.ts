import type { On, PluginOptions } from 'claude-code'
import { ignore } from '../../core/errors.ts'

import { drawBand } from './band.ts'
import { CONTEXT_METER, meter, noteTurn, refreshIfShown, runCommand, start, startAfresh } from './watch.ts'

export function register(on: On, options: PluginOptions): void {
  on('session.start', async ($, event, next) => {
    await $.command.register(CONTEXT_METER)
    await start($, options).catch(ignore)
    return next(event)
  })
  on('session.end', ($, event, next) => {
    startAfresh($)
    return next(event)
  })
  on('classic.PostCompact', ($, event, next) => {
    if (event.agent_id === undefined) startAfresh($)
    return next(event)
  })
  on('classic.PostModelSwitch', ($, event, next) => {
    refreshIfShown($)
    return next(event)
  })
  on('command.run', { command: 'context-meter' }, ($, event) => runCommand($, event.args))

  on('turn.complete', ($, event, next) => {
    if (event.agentId === undefined) void noteTurn($, Boolean(event.usage)).catch(ignore)
    return next(event)
  })

  on('ui.render', { component: 'AbovePrompt' }, async ($, event, next) => {
    const band = meter.isShown && !event.props.hasSurvey && (await drawBand($, $.ui.resolve(event), event.props))
    return band || next(event)
  })
}
