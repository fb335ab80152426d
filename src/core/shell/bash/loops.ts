import { LIMITS } from '../../limits.ts'
import { recordsOf, textStream } from '../stream.ts'
import { ANY, anyOf, isKnown, NAME } from '../unknown.ts'
import { readOptions } from './builtins.ts'
import { expandWords } from './expand.ts'
import type { Syntax } from './parse.ts'
import { evaluateFrom, type Scope } from './scope.ts'
import { ending, isSameShell, joinStates, mergeStates, type Outcome, type State, split, withVariable } from './state.ts'
import { substitute } from './substitute.ts'

/** One pass through a loop. A path that ends the loop leaves with `break`. */
type Round = (state: State) => Promise<Outcome[]>

// Without the disk there is little to learn from following each round of a long loop.
const MOST_BLIND_ROUNDS = 8
const MOST_ROUNDS = 2_500

export async function runFor(node: Syntax.For | Syntax.Select, start: State, scope: Scope): Promise<Outcome[]> {
  const expansion = await substitute(node.wordlist ?? [], start, scope)
  const items = node.wordlist ? await expandWords(node.wordlist, expansion) : start.positional.slice(1)
  const isExact = node.type === 'For' && expansion.isExact
  return runOver(items, isExact, expansion.state, scope, (item) => (state) => {
    return scope.evaluate(node.body, withVariable(state, node.name.value, [item]), scope)
  })
}

export async function runWhile(node: Syntax.While, start: State, scope: Scope): Promise<Outcome[]> {
  const roundReading =
    (inner: Scope, ends: boolean): Round =>
    async (state) => {
      const { passed, failed, leaving } = split(
        await scope.evaluate(node.clause, state, { ...inner, isCondition: true }),
      )
      const [entering, stopping] = node.kind === 'while' ? [passed, failed] : [failed, passed]
      const stopped = ends ? stopping.map((state): Outcome => ({ state, status: 'ok', flow: 'break' })) : []
      const ran = await evaluateFrom(node.body, entering, { ...scope, stdin: textStream(ANY) })
      return [...leaving, ...stopped, ...ran]
    }

  const read = readCommandOf(node)
  if (!read) return repeat(roundReading(scope, true), start)
  const separator = readOptions(read.args.map((arg) => (arg.type === 'Word' ? arg.value : ''))).separator
  const { text, isExact } = await scope.stdin.read()
  return runOver(recordsOf(text, separator), isExact, start, scope, (record) =>
    roundReading({ ...scope, stdin: textStream(record + separator) }, false),
  )
}

function readCommandOf(node: Syntax.While): Syntax.Command | undefined {
  const first = node.clause.commands[0]?.command
  const command = first?.type === 'AndOr' ? first.commands[0] : first
  return node.kind === 'while' && command?.type === 'Command' && command.name?.value === 'read' ? command : undefined
}

export async function runOpenLoop(node: Syntax.ArithmeticFor, start: State, scope: Scope): Promise<Outcome[]> {
  const header = [node.initialize, node.test, node.update].filter((part) => part !== undefined)
  const { state } = await substitute(header, start, scope)
  const counting = forgetCounters(header.map(({ pos, end }) => scope.source.slice(pos, end)).join(';'), state)
  return [...ending(counting, 'ok'), ...(await repeat((state) => scope.evaluate(node.body, state, scope), counting))]
}

export async function runArithmetic(node: Syntax.ArithmeticCommand, start: State, scope: Scope): Promise<Outcome[]> {
  const { state } = await substitute(node.expression ? [node.expression] : [], start, scope)
  return ending(forgetCounters(node.body, state), 'either')
}

/** Arithmetic is not worked out: whatever it assigns to becomes some number. */
function forgetCounters(expression: string, state: State): State {
  const assigned = expression.matchAll(/\b([A-Za-z_]\w*)\s*(?:[-+*/%]?=(?!=)|\+\+|--)|(?:\+\+|--)([A-Za-z_]\w*)/g)
  return [...assigned].reduce((now, [, after, before]) => withVariable(now, after ?? before ?? '', [NAME]), state)
}

async function runOver(
  items: readonly string[],
  isExact: boolean,
  start: State,
  scope: Scope,
  roundFor: (item: string) => Round,
): Promise<Outcome[]> {
  const canAfford = scope.world.isResolving && scope.spent.commands < LIMITS.commandsRun / 2
  if (items.length > (canAfford ? MOST_ROUNDS : MOST_BLIND_ROUNDS)) {
    return [...ending(start, 'ok'), ...(await repeat(roundFor(anyOf(items)), start))]
  }
  const finished: Outcome[] = []
  let states = [start]
  for (const item of items) {
    // An unknown item may stand for any number of rounds, and an inexact list may lack any of its items.
    const next = isExact && isKnown(item) ? [] : [...states]
    for (const state of states) next.push(...sortRound(await roundFor(item)(state), finished))
    states = mergeStates(next)
  }
  return [...finished, ...states.flatMap((state) => ending(state, 'either'))]
}

/** A loop of unknown length: once as it starts, and once more with whatever the first round changed unknown. */
async function repeat(round: Round, start: State): Promise<Outcome[]> {
  const finished: Outcome[] = []
  let going = sortRound(await round(start), finished)
  const widened = going.reduce(joinStates, start)
  if (!isSameShell(widened, start)) going = sortRound(await round(widened), finished)
  return [...finished, ...going.flatMap((state) => ending(state, 'either'))]
}

/** Files the outcomes that leave the loop under `finished`, and returns the states that go round again. */
function sortRound(outcomes: readonly Outcome[], finished: Outcome[]): State[] {
  const going: State[] = []
  for (const outcome of outcomes) {
    // There may be no outer loop, so it is also followed as if it left only this one.
    if (outcome.outerLoops) finished.push({ ...outcome, outerLoops: outcome.outerLoops - 1 })
    if (!outcome.flow || outcome.flow === 'continue') going.push(outcome.state)
    else finished.push(outcome.flow === 'break' ? { state: outcome.state, status: 'either' } : outcome)
  }
  return going
}
