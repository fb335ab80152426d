// Calls functions and script blocks.

import { ANY, isKnown } from '../unknown.ts'
import { Bound, wordsOf } from './binding.ts'
import type { Calling, Evaluator } from './evaluator.ts'
import { keptIf } from './operators.ts'
import type { Runspace } from './runspace.ts'
import type { Block, Parameter } from './syntax.ts'
import { collected, elementsOf, is, optionsOf, textOf, truthOf, type Value } from './value.ts'

// Whether a recursive function ends often depends on what is not known.
const MOST_RECURSIONS = 2

// A build script that visits every file must not be held for the time that following it would take.
const LONGEST_LOOP_IN_FILE = 500

export async function callBlock(block: Block, how: Calling, evaluator: Evaluator): Promise<Value[]> {
  const { runspace } = evaluator
  if (runspace.running.filter((code) => code === block).length >= MOST_RECURSIONS) return [ANY]
  const outer = runspace.state.variables
  const { fragment } = runspace
  if (how.current !== undefined) runspace.set('_', how.current)
  if (how.input) runspace.set('input', how.input)
  if (how.given) await bindParameters(block.parameters, how, evaluator)
  const output = await runspace.inside(block, () => runspace.catching(['return'], () => evaluator.run(block.body)))

  const isKept = (name: string): boolean =>
    how.isDotted ? name !== '_' && name !== 'input' : runspace.globals.has(name)
  const inner = runspace.state.variables
  const variables = new Map([
    ...[...outer].filter(([name]) => !isKept(name)),
    ...[...inner].filter(([name]) => isKept(name)),
  ])
  runspace.state = { ...runspace.state, variables }
  runspace.fragment = fragment
  return output
}

async function bindParameters(
  parameters: readonly Parameter[],
  { given = [], input }: Calling,
  { runspace, evaluate }: Evaluator,
): Promise<void> {
  const namesOf = (isSwitch: boolean): string =>
    parameters.flatMap((one) => (one.isSwitch === isSwitch ? one.name : [])).join(' ')
  const args = new Bound(given, { positional: `${namesOf(false)} args`, switches: namesOf(true) })
  runspace.set('args', parameters.length > 0 ? elementsOf(args.value('args')) : wordsOf(given))
  if (args.surelyHas('whatif') && !parameters.some(({ name }) => name === 'whatif'))
    runspace.set('whatifpreference', true)
  for (const { name, isSwitch, isPiped, fallback } of parameters) {
    const passed = isPiped && input ? collected(input) : args.value(name)
    runspace.set(name, passed !== undefined ? passed : fallback ? await evaluate(fallback) : isSwitch ? false : null)
  }
}

/** Visits each value. One that may not be there is visited as a way that the script may not take. */
export async function forEachValue(
  values: readonly Value[],
  runspace: Runspace,
  visit: (value: Value) => Promise<Value[]>,
): Promise<Value[]> {
  const output: Value[][] = []
  for (const value of runspace.isInFile && values.length > LONGEST_LOOP_IN_FILE ? [ANY] : values) {
    const options = typeof value === 'string' && !isKnown(textOf(value)) ? [value, null] : optionsOf(value)
    const ways = options.map((option) => async () => (option === null ? [] : visit(option)))
    output.push(await runspace.step(() => runspace.branch(ways)))
  }
  return output.flat()
}

export function mapThrough(values: readonly Value[], block: Block, { runspace, call }: Evaluator): Promise<Value[]> {
  return forEachValue(values, runspace, (current) =>
    runspace.catching(['break', 'continue'], () => call(block, { current, isDotted: true })),
  )
}

export function filterThrough(
  values: readonly Value[],
  test: Value | undefined,
  { runspace, call }: Evaluator,
): Promise<Value[]> {
  return forEachValue(values, runspace, async (current) =>
    keptIf(is(test, 'block') ? truthOf(await call(test.block, { current, isDotted: true })) : 'either', current),
  )
}
