import type { EngineInterface, On, PluginOptions, ToolCallInput } from 'claude-code'
import { type Admission, admit } from '../../core/gate/gate.ts'
import { cannotTell } from '../../core/guard/judge.ts'
import { refusal } from '../../core/guard/report/refusal.ts'
import { discardSnapshot } from '../../core/undo/store.ts'
import { type Context, contextOf } from './context.ts'
import { ask } from './dialog.ts'
import { startTurn, tell, turnOfCall, waitForCheckpoint } from './turns.ts'
import { UNDO_SHELL, undoShell } from './undo-shell.ts'

/** The admitted calls, and whether the host's own permission rules have let each run. */
const hasRun = new Map<string, boolean>()

export function register(on: On, options: PluginOptions): void {
  on('session.start', async ($, event, next) => {
    await $.command.register(UNDO_SHELL)
    return next(event)
  })
  on('command.run', { command: 'undo-shell' }, ($, event) => undoShell($, event.args, options))

  on('turn.start', async ($, event, next) => {
    const { conversation } = await contextOf($, options)
    if (conversation && event.agentId === undefined) startTurn($, conversation, event.turnId)
    return next(event)
  })
  on('turn.complete', async ($, event, next) => {
    const { conversation } = await contextOf($, options)
    if (conversation && event.agentId === undefined) {
      await waitForCheckpoint($, conversation)
      tell($, await conversation.endTurn().catch(() => []))
    }
    return next(event)
  })

  on('tool.call', { tool: ['Bash', 'Monitor'] }, async ($, event, next) => {
    if (event.command === undefined) return next(event)
    const context = await contextOf($, options)
    const { refusal, notice, snapshot } = await admission($, event.command, context, options)
    hasRun.set(event.tool_use_id, false)
    const result = refusal === undefined ? await next(event) : { deny: refusal }
    const didRun = hasRun.get(event.tool_use_id)
    hasRun.delete(event.tool_use_id)
    // A snapshot of what was never lost would hide the last real loss.
    if (snapshot && !didRun) await discardSnapshot(await context.state(), snapshot).catch(() => {})
    if (!notice || !didRun || result.deny !== undefined) return result
    tell($, [notice])
    return { ...result, context: [...(result.context ?? []), notice] }
    // The host would run the command after a hook that fails.
  }).catch((_$, event, next) =>
    next.called ? next(event) : { deny: refusal(cannotTell(next.error.message).report, 'unasked') },
  )

  on('tool.run', async ($, event, next) => {
    const call = event.tool_use_id
    if (hasRun.has(call)) hasRun.set(call, true)
    const { conversation } = await contextOf($, options)
    const turn = conversation && (await turnOfCall($, conversation).catch(() => undefined))
    const file = fileWrittenBy(event)
    if (!turn || (file === undefined && !hasRun.has(call))) return next(event)
    await conversation.beginCall(call, turn, file).catch(() => {})
    try {
      return await next(event)
    } finally {
      await conversation.note([{ kind: 'end', call }]).catch(() => {})
    }
  })
}

async function admission(
  $: EngineInterface,
  command: string,
  context: Context,
  pluginOptions: PluginOptions,
): Promise<Admission> {
  const { host, where, state, conversation } = context
  if (conversation) await turnOfCall($, conversation).catch(() => {})
  return admit({
    command,
    host,
    state,
    conversation,
    pluginOptions,
    locate: async () => where,
    ask: (question) => ask($, question, 'Blast radius', 'Run it'),
  })
}

function fileWrittenBy(event: ToolCallInput): string | undefined {
  if (event.tool === 'Write' || event.tool === 'Edit') return event.file_path
  return event.tool === 'NotebookEdit' ? event.notebook_path : undefined
}
