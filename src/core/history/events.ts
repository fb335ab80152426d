// A past conversation, as what happened in it.

import type { Fields } from '../tools.ts'
import type { Step } from '../usage/cache.ts'
import type { Skipped } from './records.ts'
import type { Refusal } from './refusals.ts'

/** Any other loop is a subagent. */
export const MAIN_LOOP = ''

interface Timed {
  readonly atMs: number
  readonly loop: string
}

/** The user has spoken, which ends the turn before. */
export interface Prompt extends Timed {
  readonly kind: 'prompt'
}

export interface Said extends Timed {
  readonly kind: 'said'
  readonly text: string
}

export interface Asked extends Timed, Step {
  readonly kind: 'request'
}

export interface Call extends Timed {
  readonly kind: 'call'
  readonly id: string
  readonly tool: string
  readonly cwd: string
  /** Set for a shell tool. */
  readonly command: string | undefined
  readonly file: string | undefined
  /** The command, or the tool with what it acts on. */
  readonly label: string
  /** The same for calls that ask for the same thing. */
  readonly target: string
  /** Kept only for the task tools. */
  readonly input: Fields
  /** Undefined if the transcript ends first. */
  result: Result | undefined
  /** The guard took a snapshot before it ran. */
  wasSaved: boolean
}

export interface Result {
  readonly atMs: number
  /** `unrun` is a call that the host turned down as malformed, or that the user interrupted. */
  readonly outcome: 'ok' | 'failed' | 'refused' | 'unrun'
  readonly refusal: Refusal | undefined
  /** Kept only for a shell tool. */
  readonly output: string
  readonly isInBackground: boolean
  /** Kept only for the task tools. */
  readonly details: Fields
}

/** A command that ran in the background has ended. */
export interface Ended extends Timed {
  readonly kind: 'ended'
  readonly callId: string
  readonly exitCode: number | undefined
}

export type Event = Prompt | Said | Asked | Call | Ended

export interface Conversation {
  readonly id: string
  /** The folder it began in. */
  readonly cwd: string | undefined
  /** In order of time, with those of its subagents. */
  readonly events: readonly Event[]
  readonly assistantMessages: number
  readonly skipped: Skipped
}

export function callsOf({ events }: Conversation): Call[] {
  return events.filter((event) => event.kind === 'call')
}

export function hasRun({ result }: Call): boolean {
  return result?.outcome === 'ok' || result?.outcome === 'failed'
}

/** The events from each of the user's prompts to the next. */
export function turnsOf({ events }: Conversation): Event[][] {
  const turns: Event[][] = [[]]
  for (const event of events) {
    if (event.kind === 'prompt') turns.push([])
    else turns.at(-1)?.push(event)
  }
  return turns.filter((turn) => turn.length > 0)
}

export function isoTime(ms: number): string | null {
  return Number.isNaN(ms) ? null : new Date(ms).toISOString()
}
