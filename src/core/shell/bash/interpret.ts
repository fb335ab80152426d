// Walks a script along every path it could take, and tells the world each program and redirect that it meets.

import { NO_OUTPUT, type Stream } from '../stream.ts'
import { type Launcher, negate, type Script, type Site, type World } from '../world.ts'
import { runCase, runIf, runTest } from './branches.ts'
import { runArithmetic, runFor, runOpenLoop, runWhile } from './loops.ts'
import { parseBash, type Syntax } from './parse.ts'
import { withRedirects } from './redirects.ts'
import { deeper, evaluateFrom, print, type Runnable, type Scope, siteOf, spendCommand } from './scope.ts'
import { launcherFor, newShell, runCommand } from './simple-command.ts'
import { collapse, ending, mergeStates, type Outcome, type State, split, stillFailed } from './state.ts'
import { substitute } from './substitute.ts'

/** Parses a command line once, to be run in as many worlds as needed. */
export function readBash(source: string): Script {
  const script = parseBash(source)
  return (cwd, options, world) => interpret(script, source, cwd, options, world)
}

async function interpret(
  script: Runnable,
  source: string,
  cwd: string,
  options: readonly string[],
  world: World,
): Promise<void> {
  const site: Site = { cwd, machine: undefined, moment: undefined, fragment: '' }
  await subshell(script, newShell(site, new Map(), ['bash'], options), outermostScope(source, world))
}

/** For a line in another language, which may start programs and Bash scripts. */
export function outermostLauncher(site: Site, world: World): Launcher {
  const scope = { ...outermostScope('', world), isInPowerShell: site.isInPowerShell }
  return launcherFor(newShell(site, new Map(), ['bash'], []), scope)
}

function outermostScope(source: string, world: World): Scope {
  return {
    world,
    evaluate,
    subshell,
    spent: { commands: 0 },
    source,
    pipeline: undefined,
    machine: undefined,
    stdin: NO_OUTPUT,
    isCaptured: false,
    isSilenced: false,
    // Claude Code runs a command as `eval '…' && pwd`, so `set -e` stops nothing in it.
    isCondition: true,
    canReturn: false,
    canBreak: false,
    depth: 0,
  }
}

function evaluate(node: Runnable, state: State, scope: Scope): Promise<Outcome[]> {
  spendCommand(scope)
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return runList(node.commands, state, scope)
    case 'AndOr':
      return runAndOr(node, state, scope)
    case 'Pipeline':
      return runPipeline(node, state, scope)
    case 'Command':
      return runCommand(node, state, scope)
    case 'Redirected':
      return runRedirected(node, state, scope)
    case 'Function': {
      const functions = new Map(state.functions).set(node.name.value, { body: node.body, source: scope.source })
      return Promise.resolve(ending({ ...state, functions }, 'ok'))
    }
    default:
      return runCompound(node, state, deeper(scope, { pipeline: undefined }))
  }
}

function runCompound(node: Syntax.CompoundCommand | Syntax.Coproc, state: State, scope: Scope): Promise<Outcome[]> {
  switch (node.type) {
    case 'BraceGroup':
      return evaluate(node.body, state, scope)
    case 'Subshell':
      return subshell(node.body, state, { ...scope, canBreak: false })
    case 'Coproc':
      return runInBackground(node.body, state, scope)
    case 'If':
      return runIf(node, state, scope)
    case 'Case':
      return runCase(node, state, scope)
    case 'For':
    case 'Select':
      return runFor(node, state, { ...scope, canBreak: true })
    case 'While':
      return runWhile(node, state, { ...scope, canBreak: true })
    case 'ArithmeticFor':
      return runOpenLoop(node, state, { ...scope, canBreak: true })
    case 'ArithmeticCommand':
      return runArithmetic(node, state, scope)
    case 'TestCommand':
      return runTest(node, state, scope)
  }
}

async function runList(statements: readonly Syntax.Statement[], start: State, scope: Scope): Promise<Outcome[]> {
  const left: Outcome[] = []
  let outcomes = ending(start, 'ok')
  for (const { command, background } of statements) {
    const states = mergeStates(outcomes.map(({ state }) => state))
    outcomes = []
    for (const state of states) {
      const ran = await (background ? runInBackground(command, state, scope) : evaluate(command, state, scope))
      const exitsOnError = state.options.has('errexit') && !scope.isCondition && isCheckedByErrexit(command)
      for (const outcome of exitsOnError ? applyErrexit(ran) : ran) (outcome.flow ? left : outcomes).push(outcome)
    }
  }
  return left.length === 0 ? outcomes : [...outcomes, ...left]
}

function isCheckedByErrexit(command: Syntax.Statement['command']): boolean {
  if (command.type === 'Pipeline') return !command.prefixes.some(({ type }) => type === 'Negation')
  return command.type === 'Command' || command.type === 'Subshell'
}

function applyErrexit(outcomes: readonly Outcome[]): Outcome[] {
  const { passed, failed, leaving } = split(outcomes)
  return [
    ...passed.map((state): Outcome => ({ state, status: 'ok' })),
    ...failed.map((state): Outcome => ({ state, status: 'failed', flow: 'exit' })),
    ...leaving,
  ]
}

async function runAndOr(node: Syntax.AndOr, state: State, scope: Scope): Promise<Outcome[]> {
  const asCondition = { ...scope, isCondition: true }
  let outcomes = await evaluate(node.commands[0] as Runnable, state, asCondition)
  for (const [index, operator] of node.operators.entries()) {
    const { passed, failed, leaving } = split(outcomes)
    const isAnd = operator === '&&'
    const isLast = index === node.operators.length - 1
    const command = node.commands[index + 1] as Syntax.PipelineNode
    const ran = await evaluateFrom(command, isAnd ? passed : failed, isLast ? scope : asCondition)
    const exitsOnError = isLast && state.options.has('errexit') && !scope.isCondition && isCheckedByErrexit(command)
    const skipped = isAnd ? stillFailed(outcomes) : passed.map((state): Outcome => ({ state, status: 'ok' }))
    outcomes = [...(exitsOnError ? applyErrexit(ran) : ran), ...skipped, ...leaving]
  }
  return outcomes
}

async function runPipeline(node: Syntax.Pipeline, state: State, scope: Scope): Promise<Outcome[]> {
  const [only] = node.commands
  let outcomes: Outcome[]
  if (node.commands.length > 1) outcomes = await runStages(node, state, scope)
  else outcomes = only ? await evaluate(only, state, { ...scope, isCondition: true }) : ending(state, 'ok')
  const isNegated = node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
  if (!isNegated) return outcomes
  const { passed, failed, leaving } = split(outcomes)
  return [
    ...passed.map((state) => ({ state, status: negate('ok') })),
    ...failed.map((state) => ({ state, status: negate('failed') })),
    ...leaving,
  ]
}

async function runStages(node: Syntax.Pipeline, start: State, scope: Scope): Promise<Outcome[]> {
  const pipeline = scope.source.slice(node.pos, node.end)
  let stage = { moment: start.moment, stdout: scope.stdin as Stream, status: 'either' as Outcome['status'] }
  for (const command of node.commands) {
    const state = { ...start, moment: stage.moment, printed: undefined }
    stage = collapse(await subshell(command, state, { ...scope, pipeline, stdin: stage.stdout, isCaptured: true }))
  }
  const status = start.options.has('pipefail') ? 'either' : stage.status
  const state = print({ ...start, moment: stage.moment }, stage.stdout, scope)
  return [{ state, status, ifFailed: { moment: start.moment } }]
}

// Nothing after it can count on a background job having finished.
async function runInBackground(node: Runnable, state: State, scope: Scope): Promise<Outcome[]> {
  await subshell(node, state, scope)
  return ending(state, 'ok')
}

async function runRedirected(node: Syntax.Redirected, state: State, scope: Scope): Promise<Outcome[]> {
  const expansion = await substitute(node.redirects, state, scope)
  const site = siteOf(expansion.state, scope, node)
  return withRedirects(node.redirects, expansion, site, (state, inner) => evaluate(node.command, state, inner))
}

const NO_TRAPS: State['traps'] = new Map()

async function subshell(node: Runnable, parent: State, scope: Scope): Promise<Outcome[]> {
  const outcomes = await evaluate(node, parent.traps.size > 0 ? { ...parent, traps: NO_TRAPS } : parent, scope)
  const trapping = outcomes.filter(({ state }) => state.traps.size > 0)
  for (const state of mergeStates(trapping.map(({ state }) => state))) {
    for (const source of new Set(state.traps.values())) {
      await evaluate(parseBash(source), { ...state, traps: NO_TRAPS }, deeper(scope, { source, pipeline: undefined }))
    }
  }
  return outcomes.map(({ state: { moment, printed }, status, ifFailed }) => ({
    state: { ...parent, moment, printed },
    status,
    ifFailed,
  }))
}
