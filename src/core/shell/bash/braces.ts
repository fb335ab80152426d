import { LIMITS, pastLimit } from '../../limits.ts'
import type { Syntax } from './parse.ts'

/** A character of unquoted source text, or a part that braces do not look into. */
type Token = string | Syntax.WordPart

/** The words that `a{b,c}` and `{1..3}` make, each as its parts. */
export function expandBraces(parts: readonly Syntax.WordPart[]): (readonly Syntax.WordPart[])[] {
  if (!parts.some(({ type }) => type === 'BraceExpansion')) return [parts]
  return alternativesOf(parts.flatMap(tokensOf), 0).map(partsOf)
}

function tokensOf(part: Syntax.WordPart): Token[] {
  if (part.type === 'BraceExpansion' && part.parts) return ['{', ...part.parts.flatMap(tokensOf), '}']
  if (part.type === 'BraceExpansion' || part.type === 'Literal') return part.text.match(/\\.|./gs) ?? []
  return [part]
}

function partsOf(tokens: readonly Token[]): Syntax.WordPart[] {
  const parts: Syntax.WordPart[] = []
  let text = ''
  for (const token of [...tokens, undefined]) {
    if (typeof token === 'string') {
      text += token
      continue
    }
    if (text) parts.push({ type: 'Literal', text, value: text.replace(/\\(.)/gs, '$1'), pos: 0, end: 0 })
    if (token) parts.push(token)
    text = ''
  }
  return parts
}

function alternativesOf(tokens: readonly Token[], depth: number): Token[][] {
  if (depth > LIMITS.nesting) throw pastLimit('levels of nesting', LIMITS.nesting)
  const choices: Token[][][] = []
  let count = 1
  let plainFrom = 0
  for (let at = 0; at < tokens.length; at++) {
    const group = tokens[at] === '{' ? groupAt(tokens, at) : undefined
    if (!group) continue
    const options = group.items.flatMap((item) => alternativesOf(item, depth + 1))
    choices.push([tokens.slice(plainFrom, at)], options)
    count *= options.length
    checkCount(count)
    at = group.end
    plainFrom = at + 1
  }
  choices.push([tokens.slice(plainFrom)])
  const longest = choices.reduce((sum, options) => sum + options.reduce((most, o) => Math.max(most, o.length), 0), 0)
  if (count * longest > LIMITS.braceCharacters) throw pastLimit('characters from braces', LIMITS.braceCharacters)
  return choices.reduce((heads, options) => heads.flatMap((head) => options.map((option) => head.concat(option))))
}

function checkCount(count: number): void {
  if (count > LIMITS.wordsPerExpansion) throw pastLimit('words in one expansion', LIMITS.wordsPerExpansion)
}

function groupAt(tokens: readonly Token[], open: number): { items: Token[][]; end: number } | undefined {
  const items: Token[][] = []
  let from = open + 1
  for (let at = from, level = 0; at < tokens.length; at++) {
    const token = tokens[at]
    if (level > LIMITS.nesting) throw pastLimit('levels of nesting', LIMITS.nesting)
    if (token === '{') level++
    else if (token === '}' && level > 0) level--
    else if (level === 0 && (token === ',' || token === '}')) {
      items.push(tokens.slice(from, at))
      from = at + 1
      if (token === ',') continue
      const all = items.length > 1 ? items : sequenceOf(items[0] ?? [])
      return all && { items: all, end: at }
    }
  }
  return undefined
}

function sequenceOf(tokens: readonly Token[]): Token[][] | undefined {
  const text = tokens.every((token) => typeof token === 'string') ? tokens.join('') : ''
  const [, first = '', last = '', step] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(text) ?? []
  const isNumeric = /\d/.test(first)
  if (!first || isNumeric !== /\d/.test(last)) return undefined
  const [from, to] = [first, last].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0))) as [number, number]
  const stride = (Number(step) || 1) * (to < from ? -1 : 1)
  const length = Math.floor((to - from) / stride) + 1
  checkCount(length)
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0
  return Array.from({ length }, (_, index) => {
    const value = from + index * stride
    return [isNumeric ? String(value).padStart(width, '0') : String.fromCharCode(value)]
  })
}
