import { type Chain, commonStart, extend, valuesSince } from '../chain.ts'
import { joinStreams, type Stream } from '../stream.ts'
import { ANY, anyOf } from '../unknown.ts'
import type { Moment, Status } from '../world.ts'
import type { Syntax } from './parse.ts'

/** The shell at one point on one path through a script. Never changed in place, since paths share it. */
export interface State {
  readonly cwd: string
  /** A plain variable has one item, an array any number. An unset one is stored with none. */
  readonly variables: ReadonlyMap<string, readonly string[]>
  readonly exported: ReadonlySet<string>
  /** `$0`, then the arguments. */
  readonly positional: readonly string[]
  readonly functions: ReadonlyMap<string, { readonly body: Syntax.Function['body']; readonly source: string }>
  readonly options: ReadonlySet<string>
  readonly traps: ReadonlyMap<string, string>
  readonly folderStack: readonly string[]
  /** The text of a `cd` that failed on this path, if none has worked since. */
  readonly failedCd?: string | undefined
  readonly moment: Moment
  readonly printed: Chain<Stream>
}

export interface Outcome {
  readonly state: State
  readonly status: Status
  /** Set while leaving a loop, a function or the shell. */
  readonly flow?: 'break' | 'continue' | 'return' | 'exit' | undefined
  /** How many more loops a `break 2` or `continue 2` leaves, beyond the nearest. */
  readonly outerLoops?: number | undefined
  /** What has certainly run if it failed. */
  readonly ifFailed?: { readonly moment: Moment } | undefined
}

const MOST_PATHS = 16

export function withVariable(state: State, name: string, items: readonly string[]): State {
  const exported = state.options.has('allexport') ? new Set(state.exported).add(name) : state.exported
  return { ...state, variables: new Map(state.variables).set(name, items), exported }
}

export function ending(state: State, status: Status): Outcome[] {
  return [{ state, status }]
}

/** Sorts outcomes by where they go next. One that may have gone either way is in both lists. */
export function split(outcomes: readonly Outcome[]): { passed: State[]; failed: State[]; leaving: Outcome[] } {
  const going = outcomes.filter(({ flow }) => !flow)
  return {
    passed: mergeStates(going.filter(({ status }) => status !== 'failed').map(({ state }) => state)),
    failed: mergeStates(
      going.filter(({ status }) => status !== 'ok').map(({ state, ifFailed }) => ({ ...state, ...ifFailed })),
    ),
    leaving: outcomes.filter(({ flow }) => flow),
  }
}

/**
 * The outcomes that skip the rest of an `&&` list. As after `;`, a command that seldom fails is taken to have worked,
 * unless something goes on to ask whether it did.
 */
export function stillFailed(outcomes: readonly Outcome[]): Outcome[] {
  const failing = outcomes.filter(({ flow, status }) => !flow && status !== 'ok')
  const moments = failing.map(({ state, ifFailed }) => (ifFailed ?? state).moment)
  const ifFailed = { moment: moments.reduce(commonStart, moments[0]) }
  return mergeStates(failing.map(({ state }) => state)).map((state) => ({ state, status: 'failed', ifFailed }))
}

/** Paths that differ only in what ran become one. Past a limit all do, and what differed is unknown. */
export function mergeStates(states: readonly State[]): State[] {
  if (states.length < 2) return [...states]
  const merged: State[] = []
  for (const state of states) {
    const twin = merged.findIndex((other) => isSameShell(state, other))
    if (twin >= 0) merged[twin] = joinStates(merged[twin] as State, state)
    else if (merged.push(state) > MOST_PATHS) return [states.reduce(joinStates)]
  }
  return merged
}

/** One state that stands for both. */
export function joinStates(a: State, b: State): State {
  const start = commonStart(a.printed, b.printed)
  const since = [...valuesSince(a.printed, start), ...valuesSince(b.printed, start)]
  const history = {
    moment: commonStart(a.moment, b.moment),
    printed: since.length === 0 ? start : extend(start, joinStreams(since, false)),
  }
  if (isSameShell(a, b)) return { ...a, ...history }
  const names = new Set([...a.variables.keys(), ...b.variables.keys()])
  return {
    ...history,
    cwd: a.cwd === b.cwd ? a.cwd : ANY,
    variables: new Map([...names].map((name) => [name, joinItems(a.variables.get(name), b.variables.get(name))])),
    exported: new Set([...a.exported].filter((name) => b.exported.has(name))),
    positional: isSameList(a.positional, b.positional) ? a.positional : [ANY, ANY],
    functions: new Map([...a.functions, ...b.functions]),
    options: new Set([...a.options].filter((name) => b.options.has(name))),
    traps: new Map([...a.traps, ...b.traps]),
    folderStack: isSameList(a.folderStack, b.folderStack) ? a.folderStack : [ANY],
  }
}

function joinItems(a: readonly string[] = [ANY], b: readonly string[] = [ANY]): readonly string[] {
  return isSameList(a, b) ? a : [anyOf([...a, ...b, ...(a.length && b.length ? [] : [''])])]
}

export function isSameShell(a: State, b: State): boolean {
  return (
    a.cwd === b.cwd &&
    a.functions === b.functions &&
    a.traps === b.traps &&
    a.options === b.options &&
    a.exported.size === b.exported.size &&
    isSameList(a.positional, b.positional) &&
    isSameList(a.folderStack, b.folderStack) &&
    (a.variables === b.variables ||
      (a.variables.size === b.variables.size &&
        [...a.variables].every(([name, items]) => isSameList(items, b.variables.get(name)))))
  )
}

function isSameList(a: readonly string[], b: readonly string[] | undefined): boolean {
  return a === b || (a.length === b?.length && a.every((item, index) => item === b[index]))
}

/** All the ways something can end, seen from outside: what certainly ran, what it printed, and its status. */
export function collapse(outcomes: readonly Outcome[]): { moment: Moment; stdout: Stream; status: Status } {
  const [first, ...others] = outcomes as [Outcome, ...Outcome[]]
  const { moment, printed } = others.reduce((joined, { state }) => joinStates(joined, state), first.state)
  return {
    moment,
    stdout: joinStreams(valuesSince(printed, undefined)),
    status: others.every(({ status }) => status === first.status) ? first.status : 'either',
  }
}
