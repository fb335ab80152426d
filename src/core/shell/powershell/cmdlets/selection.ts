// The parameters by which cmdlets are told which files to act on.

import { baseName } from '../../../paths.ts'
import type { Matcher } from '../../pattern.ts'
import { isKnown } from '../../unknown.ts'
import type { Bound } from '../binding.ts'
import type { Invocation } from '../evaluator.ts'
import { expand, locate, nameMatcher } from '../locate.ts'
import { collected, is, leavesOf, textOf, type Value } from '../value.ts'

export const SELECTING = 'literalpath/lp/pspath filter include exclude'

/** A parameter's value for one piped object, where it is given as a block. */
export async function valueFor(name: string, current: Value, { args, call }: Invocation): Promise<Value | undefined> {
  const value = args.value(name)
  return is(value, 'block') ? collected(await call(value.block, { current })) : value
}

/** The paths that are named or else piped in, before `-Include` and its kin. */
export async function namedPaths(invocation: Invocation, seesHidden = true): Promise<string[]> {
  const { args, input, runspace } = invocation
  const parameter = args.value('literalpath') === undefined ? 'path' : 'literalpath'
  const named = args.value(parameter)
  const values: Value[] = named === undefined ? (input?.values ?? []) : is(named, 'block') ? [] : [named]
  if (is(named, 'block'))
    for (const one of leavesOf(input?.values)) values.push((await valueFor(parameter, one, invocation)) ?? null)
  const paths: string[][] = []
  for (const value of leavesOf(values)) {
    runspace.world.checkDeadline()
    const word = textOf(is(value, 'table') ? (value.entries.get('path') ?? value) : value)
    if (is(value, 'item')) paths.push([value.path])
    else paths.push(parameter === 'path' ? await expand(word, runspace, seesHidden) : [await locate(word, runspace)])
  }
  return paths.flat()
}

/** A name that is not known may be wanted. */
export function wanted(args: Bound): Matcher {
  const needed = [args.texts('filter'), args.texts('include')].filter(({ length }) => length > 0).map(nameMatcher)
  const isExcluded = nameMatcher(args.texts('exclude').filter(isKnown))
  return (path) => {
    const name = baseName(path)
    return !isKnown(name) || (needed.every((matches) => matches(name)) && !isExcluded(name))
  }
}

export function soughtNames(args: Bound): string[] {
  return args.has('filter') ? args.texts('filter') : args.texts('include')
}

export async function selectedPaths(invocation: Invocation): Promise<string[]> {
  return (await namedPaths(invocation)).filter(wanted(invocation.args))
}
