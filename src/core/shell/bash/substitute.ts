// The slow half of expansion: runs the substitutions in some words and fetches the variables they inherit, so that
// the rest is plain text work.

import { recordsOf, type Stream } from '../stream.ts'
import { ANY, anyOf, isKnown } from '../unknown.ts'
import type { Status } from '../world.ts'
import { checked, forEachChild, type Syntax } from './parse.ts'
import { deeper, type Scope, siteOf } from './scope.ts'
import { collapse, type State } from './state.ts'

export interface Expansion {
  readonly scope: Scope
  /** Moves on as substitutions run and as `${name:=value}` assigns. */
  state: State
  /** What each substitution stands for. `merged` is the one word that stands for an inexact list. */
  readonly outputs: Map<Syntax.SyntaxNode, { readonly text: string; readonly merged: string }>
  readonly inherited: Map<string, string | undefined>
  readonly pipes: Map<string, Stream>
  /** Files that substitutions read before any redirect could empty them. */
  readonly sources: string[]
  /** That of the last command substitution, which an assignment takes as its own. */
  status: Status
  isExact: boolean
  /** Set when `${name:?}` would stop the shell. */
  isAborted: boolean
}

type Substitution = Syntax.CommandExpansionPart | Syntax.ArithmeticCommandExpansion | Syntax.ProcessSubstitutionPart

export async function substitute(nodes: readonly Syntax.SyntaxNode[], state: State, scope: Scope): Promise<Expansion> {
  const expansion: Expansion = {
    scope,
    state,
    outputs: new Map(),
    inherited: new Map(),
    pipes: new Map(),
    sources: [],
    status: 'ok',
    isExact: true,
    isAborted: false,
  }
  const pending = nodes.toReversed()
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isSubstitution(node)) {
      await runSubstitution(node, expansion)
      continue
    }
    const name = variableIn(node)
    const isIndirect = node.type === 'ParameterExpansion' && node.prefix === '!'
    for (const one of name && isIndirect ? [name, state.variables.get(name)?.[0]] : [name]) {
      if (!one || !isKnown(one) || state.variables.has(one) || expansion.inherited.has(one)) continue
      expansion.inherited.set(one, await scope.world.variable(one, siteOf(state, scope)))
    }
    if (node.type === 'Word' && !node.parts) continue
    const children: Syntax.SyntaxNode[] = []
    forEachChild(node, (child) => children.push(child))
    for (const child of children.reverse()) pending.push(child)
  }
  return expansion
}

function isSubstitution(node: Syntax.SyntaxNode): node is Substitution {
  const { type } = node
  return type === 'CommandExpansion' || type === 'ArithmeticCommandExpansion' || type === 'ProcessSubstitution'
}

function variableIn(node: Syntax.SyntaxNode): string | undefined {
  if (node.type === 'Word') return node.text.includes('~') ? 'HOME' : undefined
  const name =
    node.type === 'SimpleExpansion' ? node.text.slice(1) : node.type === 'ParameterExpansion' && node.parameter
  return name && name !== 'PWD' && /^[A-Za-z_]/.test(name) ? name : undefined
}

async function runSubstitution(node: Substitution, expansion: Expansion): Promise<void> {
  const { scope, state } = expansion
  const script = checked(node.script, scope.source)
  const source = script.source ?? scope.source
  const inner = deeper(scope, { source, pipeline: undefined, isCaptured: true, isCondition: true })
  const { moment, stdout, status } = collapse(await scope.subshell(script, { ...state, printed: undefined }, inner))
  if (node.type === 'ProcessSubstitution') {
    const path = `/dev/fd/${63 - expansion.pipes.size}`
    expansion.pipes.set(path, stdout)
    expansion.outputs.set(node, { text: path, merged: path })
    return
  }
  const printed = await stdout.read()
  const text = withoutFinalNewlines(printed.text).replaceAll('\0', '')
  const lines = printed.isExact ? [] : recordsOf(text)
  expansion.outputs.set(node, { text, merged: lines.length === 0 ? text : anyOf([...lines, lines[0] + ANY]) })
  expansion.state = { ...state, moment }
  expansion.status = status
  expansion.isExact &&= printed.isExact
  // `"$(sed … file)"` alone is that file, edited. Among other text, only a whole copy keeps it.
  const isAlone = scope.source[node.pos - 1] === '"' && scope.source[node.end] === '"'
  expansion.sources.push(...((isAlone ? stdout.sources : stdout.copies) ?? []))
}

function withoutFinalNewlines(text: string): string {
  let end = text.length
  while (text[end - 1] === '\n') end--
  return text.slice(0, end)
}
