import { LIMITS, pastLimit } from '../../limits.ts'
import { extend } from '../chain.ts'
import type { Stream } from '../stream.ts'
import type { Origin, Site, World } from '../world.ts'
import type { Syntax } from './parse.ts'
import type { Outcome, State } from './state.ts'

export type Runnable = Syntax.ParsedScript | Syntax.CompoundList | Syntax.AndOr | Syntax.PipelineNode

/** What surrounds a piece of syntax, as opposed to what the script has done so far. */
export interface Scope {
  readonly world: World
  readonly evaluate: (node: Runnable, state: State, scope: Scope) => Promise<Outcome[]>
  /** Runs a whole shell to its end, traps included. Outcomes keep the starting state's variables and folder. */
  readonly subshell: (node: Runnable, state: State, scope: Scope) => Promise<Outcome[]>
  /** Shared by the whole command line. */
  readonly spent: { commands: number }
  /** The text that the syntax's positions refer to. */
  readonly source: string
  /** Quoted in place of a single command when that is one stage of a pipeline. */
  readonly pipeline: string | undefined
  readonly machine: string | undefined
  readonly origin?: Origin | undefined
  readonly isInPowerShell?: boolean | undefined
  readonly stdin: Stream
  /** Whether anything will read what is printed here. */
  readonly isCaptured: boolean
  /** Whether what is not captured is thrown away, rather than shown. */
  readonly isSilenced: boolean
  /** `set -e` does not act inside a condition. */
  readonly isCondition: boolean
  /** Elsewhere `return`, `break` and `continue` only print an error, and the script carries on. */
  readonly canReturn: boolean
  readonly canBreak: boolean
  readonly depth: number
}

export function deeper(scope: Scope, changes: Partial<Scope> = {}): Scope {
  if (scope.depth >= LIMITS.nesting) throw pastLimit('levels of nesting', LIMITS.nesting)
  return { ...scope, ...changes, depth: scope.depth + 1 }
}

export function spendCommand(scope: Scope): void {
  if (++scope.spent.commands > LIMITS.commandsRun) throw pastLimit('commands run', LIMITS.commandsRun)
  scope.world.checkDeadline()
}

export function siteOf(state: State, scope: Scope, node?: { pos: number; end: number }): Site {
  const fragment = scope.pipeline ?? (node ? scope.source.slice(node.pos, node.end) : '')
  const { machine, origin, isInPowerShell } = scope
  return { cwd: state.cwd, machine, origin, moment: state.moment, fragment, failedCd: state.failedCd, isInPowerShell }
}

export function print(state: State, stream: Stream, scope: Scope): State {
  if (!scope.isCaptured && !scope.isSilenced) scope.world.onlooker?.see(stream)
  return scope.isCaptured ? { ...state, printed: extend(state.printed, stream) } : state
}

export async function evaluateFrom(node: Runnable, states: readonly State[], scope: Scope): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const state of states) outcomes.push(...(await scope.evaluate(node, state, scope)))
  return outcomes
}
