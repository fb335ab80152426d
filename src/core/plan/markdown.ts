// Markdown as the flat run of blocks that a plan is counted from. Only this file knows the library's tokens.

import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from 'marked'

export interface Inline {
  /** Without its markup. */
  readonly text: string
  readonly links: readonly string[]
}

export interface Cell extends Inline {
  readonly isBold: boolean
}

export interface Table {
  readonly header: readonly string[]
  readonly rows: readonly (readonly Cell[])[]
}

export type Block =
  | ({ readonly kind: 'heading'; readonly level: number } & Inline)
  | ({ readonly kind: 'table' } & Table)
  | { readonly kind: 'line'; readonly source: string; readonly links: readonly string[] }

/** The library's work on emphasis grows with the square of a line's length. */
const INLINE_CHARACTERS = 1_000
/** Its work on nesting grows likewise, and it recurses. */
const DEEPEST_INDENT = 60
const DEEPEST_MARKERS = /^(?:[ ]*(?:>|[-*+] |\d+[.)] )){12,}/gm
/** It copies a list item at each unindented line that continues it. */
const LONGEST_PARAGRAPH = 500
const MOST_REREADS = 3
/** Stands in for a box's bracket. The library knows only two kinds of box, and rescans a list for each. */
const HIDDEN_BRACKET = '\ue000'
const CODE_OR_COMMENT = /(`[^`\n]*`)|<!--[\s\S]*?(?:-->|$)/g
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', mdash: '—', ndash: '–' }

/** A rule right below a box, a labelled line or several lines was not meant to underline them. */
class PlanTokenizer extends Tokenizer {
  override lheading(source: string): Tokens.Heading | undefined {
    const [twoLines] = /^.+\n {0,3}(?:=+|-+) *(?:\n|$)/.exec(source) ?? []
    return twoLines === undefined || /^ *(?:[[*\ue000]|status)/i.test(twoLines) ? undefined : super.lheading(twoLines)
  }
}

export function blocksOf(markdown: string): Block[] {
  const lexer = new Lexer({ gfm: true, tokenizer: new PlanTokenizer() })
  const source = withShortParagraphs(markdown)
    .replace(new RegExp(`^ {${DEEPEST_INDENT},}`, 'gm'), ' '.repeat(DEEPEST_INDENT))
    .replace(DEEPEST_MARKERS, '- ')
    .replace(/\[(?=[ xX]\]\s)/g, HIDDEN_BRACKET)
  const blocks: Block[] = []

  const addLines = (text: string): void => {
    for (const line of visible(text).split('\n')) {
      const links = /\][([]/.test(line) ? inlineOf(line, lexer).links : []
      if (line.trim() !== '') blocks.push({ kind: 'line', source: line, links })
    }
  }
  const cellOf = ({ text }: { text: string }): Cell => ({
    ...inlineOf(visible(text), lexer),
    isBold: /^(?:\*\*|__)/.test(text),
  })
  const reread = (text: string, rereads: number): void =>
    rereads < MOST_REREADS ? add(lexer.blockTokens(text, []), rereads + 1) : addLines(text)

  function add(tokens: readonly Token[], rereads: number, isNested = false): void {
    for (const token of tokens as MarkedToken[]) {
      switch (token.type) {
        case 'heading':
          blocks.push({ kind: 'heading', level: token.depth, ...inlineOf(visible(token.text), lexer) })
          break
        case 'table':
          blocks.push({
            kind: 'table',
            header: token.header.map((cell) => cellOf(cell).text),
            rows: token.rows.map((row) => row.map(cellOf)),
          })
          break
        case 'list':
          for (const item of token.items) {
            const [first, ...rest] = item.tokens as MarkedToken[]
            // Only a star in the margin may be org's.
            const bullet = !isNested && item.raw.startsWith('* ') ? '*' : '-'
            const hasText = first?.type === 'text' || first?.type === 'paragraph'
            if (hasText) addLines(`${bullet} ${first.text}`)
            add(hasText ? rest : item.tokens, rereads, true)
          }
          break
        case 'blockquote':
          add(token.tokens, rereads, true)
          break
        case 'html':
          if (!/^\s*<(?:pre|script|style)\b/i.test(token.text))
            reread(withoutComments(token.text).replace(/<\/?[a-z][^<>]*>/gi, ''), rereads)
          break
        case 'code':
          // A checklist counts at any indent, though Markdown calls that code.
          if (token.codeBlockStyle === 'indented' && /^ *(?:[-*+]|\d+[.)]) +[[\ue000]/.test(token.text))
            reread(token.text, rereads)
          break
        case 'paragraph':
        case 'text':
          addLines(token.text)
      }
    }
  }

  add(lexer.blockTokens(source, []), 0)
  return blocks
}

export function plainText(markdown: string): string {
  return inlineOf(markdown, new Lexer()).text
}

function withShortParagraphs(markdown: string): string {
  let length = 0
  const lines = markdown.split('\n').map((line) => {
    length = line.trim() === '' ? 0 : length + 1
    // A blank line would end a table, and change what an indented line belongs to.
    if (length < LONGEST_PARAGRAPH || line.startsWith(' ') || line.includes('|')) return line
    length = 0
    return `\n${line}`
  })
  return lines.join('\n')
}

function withoutComments(text: string): string {
  return text.includes('<!--') ? text.replace(CODE_OR_COMMENT, '$1') : text
}

function visible(text: string): string {
  return withoutComments(text).replaceAll(HIDDEN_BRACKET, '[')
}

function inlineOf(markdown: string, lexer: Lexer): Inline {
  const source = markdown.slice(0, INLINE_CHARACTERS)
  const links: string[] = []
  const textOf = (token: MarkedToken): string => {
    if (token.type === 'link') links.push(token.href)
    if (token.type === 'html') return /^<br/i.test(token.raw) ? ' ' : ''
    if ('tokens' in token && token.tokens) return (token.tokens as MarkedToken[]).map(textOf).join('')
    return 'text' in token ? token.text : ' '
  }
  const hasMarkup = /[*_`~[<\\]/.test(source)
  const text = hasMarkup ? (lexer.inlineTokens(source) as MarkedToken[]).map(textOf).join('') : source
  const decoded = text.replace(/&([a-z]+);/g, (entity, name: string) =>
    Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] as string) : entity,
  )
  return { text: decoded.replace(/\s+/g, ' ').trim(), links }
}
