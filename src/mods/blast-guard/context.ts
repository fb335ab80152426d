import type { EngineInterface, PluginOptions } from 'claude-code'
import type { Whereabouts, WritingHost } from '../../core/host.ts'
import { once } from '../../core/remember.ts'
import { State } from '../../core/state/state.ts'
import { Conversation } from '../../core/work/conversation.ts'
import { whereaboutsOf } from '../mod-host.ts'
import { writingHost } from '../writing-host.ts'

export interface Context {
  readonly host: WritingHost
  readonly where: Whereabouts
  readonly state: () => Promise<State>
  /** Undefined when there is nowhere to keep it. */
  readonly conversation: Conversation | undefined
}

export async function contextOf($: EngineInterface, options: PluginOptions): Promise<Context> {
  const [where, id] = await Promise.all([whereaboutsOf($), $.session.id()])
  const host = writingHost($, where.platform)
  const state = once(() => State.find(host, where.platform))
  const conversation = await state().then(
    (found) => new Conversation(id, found, where, options),
    () => undefined,
  )
  return { host, where, state, conversation }
}
