// What an adapter does: it says an agent's event in Claude Code's words, and the guards' response in the agent's.

import type { Fields } from '../../core/tools.ts'
import { PLATFORM } from '../../node/node-host.ts'

export type Moment = 'prompt' | 'before' | 'after' | 'stop'

/** A call of one of Claude Code's tools. */
export interface Call {
  readonly tool: unknown
  readonly input: Fields
  /** Where it runs, from the event's folder. */
  readonly folder?: unknown
}

export interface Result {
  readonly text: string
  /** Undefined when the agent does not say, or the command still runs. */
  readonly exitCode: number | undefined
}

/** Fields stay unknown here, since the hook checks them once for all agents. */
export interface Reading {
  /** Undefined for an event that no guard needs. */
  readonly moment: Moment | undefined
  readonly conversation: unknown
  readonly cwd: unknown
  readonly project?: string | undefined
  readonly turn?: unknown
  readonly callId?: unknown
  /** One tool call of the agent's may stand for several, as a patch does. */
  readonly calls: readonly Call[]
  readonly result?: Result | undefined
  /** The user's prompt, or the agent's closing words. */
  readonly message?: unknown
  /** The agent has already been sent back in this turn. */
  readonly isRetry?: boolean
}

export interface Outcome {
  /** Why the call may not run, or the turn may not end. */
  readonly objection?: string | undefined
  /** The call's result with its secrets hidden, if it held any. */
  readonly hidden?: string | undefined
  readonly toUser?: string | undefined
  readonly toAgent?: string | undefined
}

export interface Adapter {
  read(event: Fields): Reading
  /** Never grants. An answer with no fields is not printed, unless `isNeverSilent`. */
  answer(moment: Moment, outcome: Outcome): object
  readonly isNeverSilent?: true
}

/** These agents have one shell tool, which is PowerShell on Windows. */
export const SYSTEM_SHELL = PLATFORM === 'windows' ? 'PowerShell' : 'Bash'

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}

/** The last one, since the command's own output comes first and may look the same. */
export function exitCodeIn(text: string, pattern: RegExp): number | undefined {
  const code = [...text.matchAll(pattern)].at(-1)?.[1]
  return code === undefined ? undefined : Number(code)
}
