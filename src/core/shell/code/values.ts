// Works out the paths and commands that a piece of code spells out. Whatever takes more than that is unknown.

import { groupBy } from '../../batches.ts'
import { child, rootOf } from '../../paths.ts'
import { escapePattern } from '../pattern.ts'
import { ANY, isKnown } from '../unknown.ts'
import { type Source, textOf } from './source.ts'

/** One value that an expression may have. A glob stands for all that it matches. */
export interface Value {
  readonly text: string
  readonly isGlob?: boolean
}

const UNKNOWN: readonly Value[] = [{ text: ANY }]
const MOST_VALUES = 200
const MOST_STEPS = 2_000
const LONGEST_EXPRESSION = 4_000

const BINDINGS = [
  /(?<![\w.$])(?<name>\$?\w+)\s*(?:\+|\/)?=(?![=>~])\s*/g,
  /\bfor\s*\(?\s*(?:const |let |var |my )?(?<name>\$?\w+)(?:\s+(?:in|of)\s+|\s*(?=\())/g,
]
const HOME = /^(?:(?:pathlib\.)?Path\.home\(\)|(?:[\w()§]+\.)?homedir\(\)|Dir\.home|process\.env\.HOME|\$ENV\{HOME\})$/
const HERE = /^(?:os\.getcwd\(\)|(?:pathlib\.)?Path(?:\.cwd)?\(\)|process\.cwd\(\)|Dir\.pwd)$/
const JOINING =
  /(?:^|\.)(?:join|resolve|Path|PurePath|Pathname(?:\.new)?|expanduser|expand_path|abspath|realpath|str|list|sorted)$/

export class Values {
  private readonly bindings: Map<string, { at: number; from: number; isPlain: boolean }[]>
  private steps = 0

  constructor(
    private readonly source: Source,
    private readonly home: string,
    private readonly args: readonly string[],
  ) {
    const found = BINDINGS.flatMap((pattern) => [...source.code.matchAll(pattern)]).map(
      ({ 0: whole, index, groups }) => ({
        name: groups?.name ?? '',
        at: index,
        from: index + whole.length,
        isPlain: !/[+/]=/.test(whole),
      }),
    )
    this.bindings = groupBy(
      found.sort((a, b) => a.at - b.at),
      ({ name }) => name,
    )
  }

  /** The items of the list that starts here and ends at its bracket, or with its statement. */
  listAt(from: number): string[] {
    const text = this.source.code.slice(from, from + LONGEST_EXPRESSION)
    const isBracketed = /^\s*\(/.test(text)
    const list = text.slice(0, endOf(text, isBracketed ? undefined : /[;\n]| (?:or|and|if|unless|do|for) /)).trim()
    return splitOutside(isBracketed ? list.slice(1, -1) : list, ',')
  }

  /** `at` is where the expression stands, which decides what its variables hold. */
  of(expression: string, at: number): readonly Value[] {
    this.steps = 0
    return this.evaluate(expression, at).slice(0, MOST_VALUES)
  }

  /** The expression that a variable was given, or the expression itself. */
  behind(expression: string, at: number): string {
    const binding = this.bindings.get(expression.trim())?.findLast((one) => one.at < at)
    return binding?.isPlain ? this.expressionAt(binding.from) : expression.trim()
  }

  private expressionAt(from: number): string {
    const text = this.source.code.slice(from, from + LONGEST_EXPRESSION)
    return text.slice(0, endOf(text, /[;\n,:{]| (?:if|do) /)).trim()
  }

  private evaluate(written: string, at: number): readonly Value[] {
    const expression = written
      .trim()
      .replace(/^(?:await |new |\w+ ?=(?!=) ?)|\.(?:resolve|expanduser|absolute|to_s)(?:\(\))?$/g, '')
    if (++this.steps > MOST_STEPS) return UNKNOWN
    const inner = (part: string): readonly Value[] => this.evaluate(part, at)
    const literal = this.source.literals[Number(/^§(\d+)§$/.exec(expression)?.[1])]
    if (literal) return [{ text: textOf(literal, this.source.tongue, (slot) => only(inner(slot))) }]
    if (HOME.test(expression)) return [{ text: this.home }]
    if (HERE.test(expression)) return [{ text: '.' }]
    const [, position] = /^(?:sys\.argv|process\.argv|\$?ARGV)\[(\d+)\]$/.exec(expression) ?? []
    if (position) return [{ text: this.args[Number(position) - Number(expression.includes('argv'))] ?? ANY }]
    if (/^\$?\w+$/.test(expression)) {
      const binding = this.bindings.get(expression)?.findLast((one) => one.at < at)
      return binding?.isPlain ? this.evaluate(this.expressionAt(binding.from), binding.at) : UNKNOWN
    }
    for (const sign of this.source.tongue === 'perl' ? '.' : '+/') {
      const parts = splitOutside(expression, sign)
      if (parts.length > 1) return combined(parts.map(inner), sign === '/' ? joined : (a, b) => a + b)
    }

    const { callee, list } = lastCallOf(expression)
    const items = list === undefined ? [] : splitOutside(list, ',').filter((item) => !/^\s*(?:\w+ ?=|\{)/.test(item))
    if (list === undefined || items.length === 0) return UNKNOWN
    if (callee === '') return items.flatMap(inner)
    const [, folder, isDeep] =
      /^(?:(.*)\.)?(r)?i?glob(?:Sync)?$/s.exec(callee) ?? (callee === 'Dir' ? [] : [undefined, null])
    if (folder !== null) {
      const bases = !folder || /^(?:glob|Dir|fs)$/.test(folder) ? [{ text: '' }] : inner(folder)
      const patterns = combined([bases, inner(items[0] ?? '')], (base, glob) =>
        joined(escapePattern(base), isDeep ? `**/${glob}` : glob),
      )
      return patterns.map(({ text }) => ({ text, isGlob: true }))
    }
    if (!JOINING.test(callee) || /^§\d+§\./.test(callee)) return UNKNOWN
    return combined(items.map(inner), joined).map((value) => ({
      ...value,
      text: value.text.replace(/^~(?=\/|$)/, () => this.home),
    }))
  }
}

function only([first, ...others]: readonly Value[]): string {
  return first && others.length === 0 && !first.isGlob ? first.text : ANY
}

function joined(folder: string, name: string): string {
  return folder === '' || rootOf(name) !== '' ? name : child(folder, name)
}

function combined(parts: readonly (readonly Value[])[], join: (a: string, b: string) => string): readonly Value[] {
  return parts.reduce((heads, tails) =>
    heads.slice(0, MOST_VALUES).flatMap((head) =>
      tails.map((tail) => ({
        text: isKnown(head.text + tail.text) ? join(head.text, tail.text) : ANY,
        isGlob: head.isGlob || tail.isGlob || false,
      })),
    ),
  )
}

/** Where an expression ends: at a bracket that it did not open, at `stop`, or else with its own first bracket. */
function endOf(text: string, stop: RegExp | undefined): number {
  let depth = 0
  for (const { 0: found, index } of text.matchAll(new RegExp(`${stop ? `${stop.source}|` : ''}[()[\\]{}]`, 'g'))) {
    if (depth === 0 && stop?.test(found) && index > 0) return index
    if ('([{'.includes(found)) depth++
    else if (')]}'.includes(found) && --depth <= (stop ? -1 : 0)) return stop ? index : index + 1
  }
  return text.length
}

export function splitOutside(text: string, sign: string): string[] {
  const parts: string[] = []
  let [depth, from] = [0, 0]
  for (let at = 0; at < text.length; at++) {
    const letter = text[at] as string
    depth += Number('([{'.includes(letter)) - Number(')]}'.includes(letter))
    if (letter !== sign || depth !== 0) continue
    parts.push(text.slice(from, at))
    from = at + 1
  }
  return [...parts, text.slice(from)].filter((part) => part.trim() !== '')
}

/** `a(b).c(d)` is a call of `a(b).c` with `d`. A bare list has no callee. */
function lastCallOf(expression: string): { callee: string; list: string | undefined } {
  const start = /[)\]]$/.test(expression) ? openingOf(expression, expression.length - 1) : -1
  return {
    callee: expression.slice(0, Math.max(0, start)).trim(),
    list: start < 0 ? undefined : expression.slice(start + 1, -1),
  }
}

/** The bracket that the one at `end` closes. */
function openingOf(text: string, end: number): number {
  for (let [at, depth] = [end, 0]; at >= 0; at--) {
    depth += Number(')]'.includes(text[at] as string)) - Number('(['.includes(text[at] as string))
    if (depth === 0) return at
  }
  return -1
}

/** The expression whose method is called at the dot that `text` ends before. */
export function receiverIn(text: string): string {
  let at = text.length
  while (at > 0 && /[\w.$§)\]]/.test(text[at - 1] as string)) {
    at = /[)\]]/.test(text[at - 1] as string) ? Math.max(0, openingOf(text, at - 1)) : at - 1
  }
  return text.slice(at)
}
