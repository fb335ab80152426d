// What a page draws of a conversation.

import { type Call, MAIN_LOOP } from '../history/events.ts'
import { promptOf } from '../usage/tokens.ts'
import type { Evidence } from './metric.ts'

export const LANES = ['Prompts', 'Commands', 'Edits', 'Tests', 'Other tools'] as const

export interface Moment {
  readonly atMs: number
  readonly lane: (typeof LANES)[number]
  readonly state: 'plain' | 'passed' | 'failed' | 'refused'
  readonly label: string
}

export interface Timeline {
  readonly moments: readonly Moment[]
  /** The size of the main conversation's prompt at each request. */
  readonly context: readonly (readonly [atMs: number, tokens: number])[]
}

export function timelineOf({ conversation: { events }, testing }: Evidence): Timeline {
  const runs = new Map(testing.runs.map(({ call, outcome }) => [call, outcome]))
  const momentOf = (call: Call): Moment => {
    const run = runs.get(call)
    const outcome = run ?? call.result?.outcome
    const isEdit = testing.changes.has(call)
    return {
      atMs: call.atMs,
      lane: run ? 'Tests' : isEdit ? 'Edits' : call.command === undefined ? 'Other tools' : 'Commands',
      state: outcome === 'passed' || outcome === 'failed' || outcome === 'refused' ? outcome : 'plain',
      label: call.label,
    }
  }
  return {
    moments: events.flatMap((event): Moment | [] => {
      if (event.kind === 'prompt') return { atMs: event.atMs, lane: 'Prompts', state: 'plain', label: 'A prompt' }
      return event.kind === 'call' ? momentOf(event) : []
    }),
    context: events.flatMap((event) =>
      event.kind === 'request' && event.loop === MAIN_LOOP ? [[event.atMs, promptOf(event.request)] as const] : [],
    ),
  }
}
