import type { On, PluginOptions } from 'claude-code'
import { ignore } from '../../core/errors.ts'

import { drawBand, drawPane } from './band.ts'
import { readBudgets, refusalOfSpawn, refusalOfWork, startOver, unspawn } from './budget.ts'
import { loadChoice, runCommand, USAGE_BAR } from './command.ts'
import { noteAgents, noteMeasure, notePrompt, noteRequest } from './watch.ts'

// A failure of the meter lets everything through.
export function register(on: On, options: PluginOptions): void {
  on('session.start', async ($, event, next) => {
    await Promise.all([$.command.register(USAGE_BAR), loadChoice($)])
    return next(event)
  })
  on('session.end', ($, event, next) => {
    startOver()
    notePrompt($)
    return next(event)
  })
  on('command.run', { command: 'usage-bar' }, ($, event) => runCommand($, event.args))

  on('turn.start', ($, event, next) => {
    // A subagent's report also starts a turn, and is no prompt.
    const isPrompt = event.agentId === undefined && event.text !== '' && !event.text.includes('<task-notification>')
    if (event.agentId === undefined) readBudgets($, options, isPrompt)
    if (isPrompt) notePrompt($)
    else noteAgents($)
    return next(event)
  })
  on('turn.complete', ($, event, next) => {
    noteAgents($)
    return next(event)
  })

  on('session.measure', ($, event, next) => {
    noteMeasure($)
    return next(event)
  })

  // Answering in the model's place ends a subagent's turn as well as the main one, and leaves the reason as its result.
  on('turn.step', async function* ($, event, next) {
    const text = await refusalOfWork($).catch(ignore)
    if (text === undefined) {
      const result = yield* next(event)
      noteRequest($, event.index === 0)
      return result
    }
    yield { kind: 'text', index: 0, text }
    yield { kind: 'stop', stopReason: 'end_turn', usage: null }
    return { turnId: event.turnId, index: event.index, answer: text, toolUses: [], stopReason: 'end_turn', usage: null }
  })
  on('tool.call', async ($, event, next) => {
    // The budget's own question is a tool call.
    const deny = event.tool === 'AskUserQuestion' ? undefined : await refusalOfWork($).catch(ignore)
    return deny === undefined ? next(event) : { deny }
  })
  on('session.send', async ($, event, next) => {
    const reason = await refusalOfWork($).catch(ignore)
    return reason === undefined ? next(event) : { isDelivered: false, reason }
  })
  on('agent.spawn', async ($, event, next) => {
    const deny = await (event.resume ? refusalOfWork($) : refusalOfSpawn($)).catch(ignore)
    if (deny !== undefined) return { deny }
    const result = await next(event)
    if (result.deny !== undefined && !event.resume) unspawn()
    return result
  })

  on('ui.render', { component: 'AbovePrompt' }, async ($, event, next) => {
    const band = event.props.hasSurvey ? undefined : await drawBand($, $.ui.resolve(event), event.props.bodyColumns)
    return band ?? next(event)
  })
  on('ui.render', { component: 'Pane', requestId: 'usage-bar-agents' }, ($, event) =>
    drawPane($, $.ui.resolve(event), event.props.bodyColumns),
  )
}
