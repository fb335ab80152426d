import { ANY } from '../unknown.ts'
import { expandText, expandWords } from './expand.ts'
import type { Syntax } from './parse.ts'
import { type Scope, spendCommand } from './scope.ts'
import { type Outcome, type State, withVariable } from './state.ts'
import { type Expansion, substitute } from './substitute.ts'

/** Makes the assignments before a command, each seeing those before it. */
export async function assign(nodes: readonly Syntax.Assignment[], start: State, scope: Scope): Promise<Outcome> {
  let outcome: Outcome = { state: start, status: 'ok' }
  for (const node of nodes) {
    spendCommand(scope)
    const expansion = await substitute([node], outcome.state, scope)
    const items = await itemsFor(node, expansion)
    if (expansion.isAborted) return { state: expansion.state, status: 'failed', flow: 'exit' }
    const status = expansion.outputs.size > 0 ? expansion.status : outcome.status
    outcome = { state: withVariable(expansion.state, node.name, items), status, ifFailed: { moment: start.moment } }
  }
  return outcome
}

async function itemsFor({ name, value, append, index }: Syntax.Assignment, expansion: Expansion): Promise<string[]> {
  const before = expansion.state.variables.get(name)
  if (value.type === 'ArrayValue') {
    // Keys are not followed, only the values of `([key]=value)`.
    const items = (await expandWords(value.elements, expansion)).map((item) => item.replace(/^(?:\[.*?\]|\ufffe)=/, ''))
    return [...((append && before) || []), ...items]
  }
  const text = expandText(value, expansion)
  // Without an index it sets the first element of an array, and the others stay.
  if (!index) return [append ? (before ? (before[0] ?? '') : ANY) + text : text, ...(before?.slice(1) ?? [])]
  const items = [...(before ?? [])]
  items[/^\d+$/.test(index.value) ? Math.min(Number(index.value), items.length) : items.length] = text
  return items
}

export function isDeclaration(program: string | undefined): boolean {
  return ['export', 'local', 'declare', 'typeset', 'readonly'].includes(program ?? '')
}

/** `export`, `local` and their kin. `words` are the expanded arguments that are not written as assignments. */
export async function declare(
  program: string,
  words: readonly string[],
  args: readonly Syntax.CommandArgument[],
  expansion: Expansion,
  start: State,
): Promise<State> {
  let state = start
  const names: string[] = []
  for (const word of words) {
    const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(word) ?? []
    if (!name) continue
    names.push(name)
    if (value !== undefined || program === 'local')
      state = withVariable(state, name, value === undefined ? [] : [value])
  }
  for (const arg of args) {
    if (arg.type !== 'Assignment') continue
    names.push(arg.name)
    state = withVariable(state, arg.name, await itemsFor(arg, expansion))
  }
  // A reference, and a variable that changes the case of its value, do not give back what was assigned.
  if (
    program !== 'export' &&
    words.some((word) => word[0] === '-' && [...'nlu'].some((letter) => word.includes(letter)))
  )
    state = names.reduce((now, name) => withVariable(now, name, [ANY]), state)
  const isExporting = program === 'export' || words.some((word) => /^-\w*x/.test(word))
  const known = names.filter((name) => state.variables.has(name))
  return isExporting ? { ...state, exported: new Set([...state.exported, ...known]) } : state
}
