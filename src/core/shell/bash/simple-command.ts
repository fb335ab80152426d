import { launch } from '../programs/launch.ts'
import { UNKNOWN_OUTPUT } from '../stream.ts'
import { ANY, isKnown } from '../unknown.ts'
import type { Call, Launcher, Result, Site } from '../world.ts'
import { assign, declare, isDeclaration } from './assignments.ts'
import { BUILTINS } from './builtins.ts'
import { expandWords } from './expand.ts'
import { checkCommand, parseBash, type Syntax } from './parse.ts'
import { withRedirects } from './redirects.ts'
import { deeper, print, type Scope, siteOf, spendCommand } from './scope.ts'
import { collapse, ending, type Outcome, type State, withVariable } from './state.ts'
import { substitute } from './substitute.ts'

export async function runCommand(node: Syntax.Command, start: State, scope: Scope): Promise<Outcome[]> {
  checkCommand(node, scope.source)
  const assignments = node.prefix.filter((part) => part.type === 'Assignment')
  const words = node.name ? [node.name, ...node.args] : []
  const expansion = await substitute([...words, ...node.redirects], start, scope)
  const isDeclaring = isDeclaration(node.name?.value)
  const plainWords = words.flatMap((word) => (word.type === 'Word' ? [word] : []))
  const [program, ...args] = await expandWords(plainWords, expansion)
  if (expansion.isAborted) return [{ state: expansion.state, status: 'failed', flow: 'exit' }]
  const site = siteOf(expansion.state, scope, node)

  return withRedirects(node.redirects, expansion, site, async (opened, inner) => {
    const assigned = await assign(assignments, opened, scope)
    if (assigned.flow) return [assigned]
    if (program === undefined) {
      // `$(< file)` prints the file.
      const isRead = assignments.length === 0 && node.redirects.some(({ operator }) => operator === '<')
      return isRead ? ending(print(opened, inner.stdin, inner), 'either') : [assigned]
    }

    const temporary = assignments.map(({ name }) => name)
    const { state } = assigned
    const exported = new Map<string, string>()
    for (const name of [...state.exported, ...temporary]) exported.set(name, state.variables.get(name)?.[0] ?? '')
    // A spread is slow unless it comes last, or adds no field to what it copies.
    const { stdin } = inner
    const call: Call = {
      program,
      executable: program,
      args,
      exported,
      stdin,
      pipes: expansion.pipes,
      ...site,
      moment: state.moment,
    }
    const isAssigning = node.args.some(({ type }) => type === 'Assignment')
    const shell = { variables: state.variables, isTracing: state.options.has('xtrace') }
    const listing = await scope.world.onlooker?.meetCommand(call, shell)
    if (listing && !isAssigning) return ending(print(opened, listing, inner), 'ok')
    if (isDeclaring) return ending(await declare(program, args, node.args, expansion, state), 'ok')
    const outcomes = await dispatch(call, state, inner)
    // Keeping `$_` always would stop paths that differ in nothing else from merging.
    const following = scope.source.slice(node.end, node.end + 200)
    const keepsLast = following.includes('$') && /\$\{?_\b/.test(following)
    if (temporary.length === 0 && !keepsLast) return outcomes
    return outcomes.map((outcome) => {
      const restored = restore(outcome.state, opened, temporary)
      return { ...outcome, state: keepsLast ? withVariable(restored, '_', [args.at(-1) ?? program]) : restored }
    })
  })
}

function restore(state: State, earlier: State, names: readonly string[]): State {
  if (names.length === 0) return state
  const variables = new Map(state.variables)
  for (const name of names) {
    const items = earlier.variables.get(name)
    if (items) variables.set(name, items)
    else variables.delete(name)
  }
  return { ...state, variables }
}

async function dispatch(call: Call, state: State, scope: Scope, seesFunctions = true): Promise<Outcome[]> {
  const [next, ...rest] = call.args
  if ((call.program === 'builtin' || call.program === 'command') && next && BUILTINS.has(next)) {
    return dispatch({ ...call, program: next, args: rest }, state, scope, false)
  }
  if (seesFunctions && state.functions.has(call.program)) return runFunction(call, state, scope)
  // A sourced file is followed for what it does, as a script is, but not for what it sets.
  const isSourcing =
    (call.program === 'source' || call.program === '.') && !call.pipes.has(next ?? '') && next !== '/dev/stdin'
  const builtin = isSourcing ? undefined : BUILTINS.get(call.program)
  if (builtin) return builtin(call, state, scope)

  const result = await launcherFor(state, scope).launch(isSourcing ? { ...call, program: 'source' } : call)
  const after = print({ ...state, moment: result.moment }, result.stdout, scope)
  if (call.program === 'exec' && next) return [{ state: after, status: result.status, flow: 'exit' }]
  if (result.isFallible) return [...ending(after, 'ok'), ...ending({ ...after, moment: state.moment }, 'failed')]
  return [{ state: after, status: result.status, ifFailed: { moment: state.moment } }]
}

async function runFunction(call: Call, state: State, scope: Scope): Promise<Outcome[]> {
  const { body, source } = state.functions.get(call.program) as NonNullable<ReturnType<State['functions']['get']>>
  const positional = [state.positional[0] ?? '', ...call.args]
  const outcomes = await scope.evaluate(
    body,
    { ...state, positional },
    deeper(scope, { source, pipeline: undefined, canReturn: true, canBreak: false }),
  )
  const declarations = source.slice(body.pos, body.end).match(/\blocal\s[^;\n]*/g) ?? []
  const locals = declarations.flatMap((line) => line.match(/(?<=\s)[A-Za-z_]\w*(?==|\s|$)/g) ?? [])
  return outcomes.map((outcome) => ({
    ...outcome,
    state: { ...restore(outcome.state, state, locals), positional: state.positional },
    flow: outcome.flow === 'exit' ? 'exit' : undefined,
  }))
}

export function launcherFor(state: State, scope: Scope): Launcher {
  return {
    world: scope.world,
    launch: async (call) => {
      spendCommand(scope)
      return launch(call, launcherFor(state, deeper(scope)))
    },
    runScript: async (source, call, positional, options = []): Promise<Result> => {
      if (!isKnown(source)) scope.world.meetUnknownCode()
      if (source.trim() === ANY) return { status: 'either', stdout: UNKNOWN_OUTPUT, moment: call.moment }
      // Functions reach a nested shell only through `export -f`, which whoever calls one there will have used.
      const shell = { ...newShell(call, call.exported, positional, options), functions: state.functions }
      const { machine, origin, stdin } = call
      const inner = deeper(scope, {
        source,
        machine,
        origin,
        stdin,
        pipeline: undefined,
        isCaptured: true,
        isCondition: false,
        canReturn: false,
        canBreak: false,
      })
      return collapse(await scope.subshell(parseBash(source), shell, inner))
    },
  }
}

export function newShell(
  { cwd, moment }: Site,
  exported: ReadonlyMap<string, string>,
  positional: readonly string[],
  options: readonly string[],
): State {
  return {
    cwd,
    variables: new Map([...exported].map(([name, value]) => [name, [value]])),
    exported: new Set(exported.keys()),
    positional,
    functions: new Map(),
    options: new Set(options),
    traps: new Map(),
    folderStack: [],
    moment,
    printed: undefined,
  }
}
