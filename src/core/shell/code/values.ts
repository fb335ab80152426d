// Works out the paths and commands that a piece of code spells out. Whatever takes more than that is unknown.

import { child, rootOf } from '../../paths.ts'
import { escapePattern } from '../pattern.ts'
import { ANY, isKnown } from '../unknown.ts'
import { Bindings } from './bindings.ts'
import { lastCallOf, splitOutside } from './brackets.ts'
import { type Source, textOf } from './source.ts'

/** One value that an expression may have. A glob stands for all that it matches. */
export interface Value {
  readonly text: string
  readonly isGlob?: boolean
  /** A name from some folder's listing, which is no path until it is joined to that folder. */
  readonly isBareName?: boolean
}

const UNKNOWN: readonly Value[] = [{ text: ANY }]
const MOST_VALUES = 200
const MOST_STEPS = 2_000

const HOME = /^(?:(?:pathlib\.)?Path\.home\(\)|(?:[\w()§]+\.)?homedir\(\)|Dir\.home|process\.env\.HOME|\$ENV\{HOME\})$/
const HERE = /^(?:os\.getcwd\(\)|(?:pathlib\.)?Path(?:\.cwd)?\(\)|process\.cwd\(\)|Dir\.pwd)$/
const JOINING =
  /(?:^|\.)(?:join|resolve|Path|PurePath|Pathname(?:\.new)?|expanduser|expand_path|abspath|realpath|str|list|sorted)$/

export class Values {
  private readonly bindings: Bindings
  private steps = 0

  constructor(
    private readonly source: Source,
    private readonly home: string,
    private readonly args: readonly string[],
  ) {
    this.bindings = new Bindings(source.code)
  }

  /** `at` is where the expression stands, which decides what its variables hold. */
  of(expression: string, at: number): readonly Value[] {
    this.steps = 0
    return this.evaluate(expression, at)
      .slice(0, MOST_VALUES)
      .map((value) => (value.isBareName ? { text: ANY } : value))
  }

  /** The expression that a variable was given, or the expression itself. */
  behind(expression: string, at: number): string {
    return this.bindings.find(expression.trim(), at)?.expression() ?? expression.trim()
  }

  /** A loop over a listing mostly picks by the ending. With any other condition, what it picks is not known. */
  private variable(name: string, at: number): readonly Value[] {
    const binding = this.bindings.find(name, at)
    const expression = binding?.expression()
    if (!binding || expression === undefined) return UNKNOWN
    const values = this.evaluate(expression, binding.scope)
    if (!binding.isLoop || !values.some(({ isGlob }) => isGlob)) return values
    const { code } = this.source
    const body = binding.at > at ? (/^[^\n;]*/.exec(code.slice(binding.at))?.[0] ?? '') : code.slice(binding.at, at)
    const conditions = (body.match(/\b(?:if|unless)\b[^:\n]*|&&.*/g) ?? []).filter((one) =>
      one.split(/[^\w$]+/).includes(name),
    )
    const picking = conditions.filter((one) => !/^if ?\(?[\w.]*(?:is_?(?:file|dir)|exists)\w*\([^=§]*$/.test(one))
    if (picking.length === 0) return values
    const [, literal] =
      /^if ?\(?[\w.]+(?:\.ends_?[wW]ith\??\(|\.suffix ?== ?)(§\d+§)[)\]]*(?: |$)(?!and|or|&&)/.exec(
        picking.join('\n'),
      ) ?? []
    const ending =
      literal && picking.length === 1 && !body.includes('continue') ? only(this.evaluate(literal, at)) : ANY
    return values.map((value) =>
      value.text.endsWith('*') ? { ...value, text: value.text + escapePattern(ending) } : { text: ANY },
    )
  }

  private evaluate(written: string, at: number): readonly Value[] {
    const expression = written
      .trim()
      .replace(/^(?:await |new |\w+ ?=(?!=) ?)|\.(?:resolve|expanduser|absolute|to_s)(?:\(\))?$/g, '')
    if (++this.steps > MOST_STEPS) return UNKNOWN
    const inner = (part: string): readonly Value[] => this.evaluate(part, at)
    const literal = this.source.literals[Number(/^§(\d+)§$/.exec(expression)?.[1])]
    if (literal?.opening.startsWith('%w')) return literal.raw.split(/\s+/).map((text) => ({ text }))
    if (literal)
      return [
        { text: textOf(literal, this.source.tongue, (slot) => only(inner(slot))), isGlob: literal.opening === '<' },
      ]
    const [, variable] = /^(?:os\.environ(?:\.get)?|(?:os\.)?getenv|ENV)[[(](§\d+§)[\])]$/.exec(expression) ?? []
    if (HOME.test(expression) || (variable && only(inner(variable)) === 'HOME')) return [{ text: this.home }]
    if (/^glob §/.test(expression)) return inner(`glob(${expression.slice('glob'.length)})`)
    if (HERE.test(expression)) return [{ text: '.' }]
    const [, position] = /^(?:sys\.argv|process\.argv|\$?ARGV)\[(\d+)\]$/.exec(expression) ?? []
    if (position) return [{ text: this.args[Number(position) - Number(expression.includes('argv'))] ?? ANY }]
    if (/^\$?\w+$/.test(expression)) return this.variable(expression, at)
    for (const sign of /perl|php/.test(this.source.tongue) ? '.' : '+/') {
      const parts = splitOutside(expression, sign)
      if (parts.length > 1) return combined(parts.map(inner), sign === '/' ? joined : (a, b) => a + b)
    }

    const { callee, list } = lastCallOf(expression)
    const items = list === undefined ? [] : splitOutside(list, ',').filter((item) => !/^\s*(?:\w+ ?=|\{)/.test(item))
    const within = (folder: string, glob: string): Value[] =>
      inner(folder).map(({ text }) => ({ text: joined(escapePattern(text), glob), isGlob: true }))
    if (callee.endsWith('.iterdir')) return within(callee.slice(0, -'.iterdir'.length), '*')
    if (callee === 'folders') return within(items[0] ?? '', '**')
    if (/(?:^|\.)(?:listdir|readdirSync|children)$/.test(callee)) {
      return [{ text: '*', isGlob: true, isBareName: items.length > 0 && only(inner(items[0] ?? '')) !== '.' }]
    }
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
        isBareName: head.isBareName ?? false,
      })),
    ),
  )
}
