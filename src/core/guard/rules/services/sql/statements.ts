// Splits SQL into statements of tokens, in one pass. Comments go, and a string is one token.

export type Dialect = 'postgres' | 'mysql' | 'sqlite' | 'mssql'

export interface Token {
  /** In capitals for a bare word; `'` for a string, `"` for a quoted name, and `\` for a client's own command. */
  readonly key: string
  readonly text: string
  /** How many parentheses are open around it. */
  readonly depth: number
}

export type Statement = readonly Token[]

const WORD = /[\w#@\u0080-\uffff][\w$\u0080-\uffff]*/y
const DOLLAR_QUOTE = /\$\w{0,63}\$/y
const CLIENT_COMMAND = /\\|\.[a-z]|(?:source|delimiter)[ \t]|go[ \t]*(?:\r?\n|$)/iy
const GO = /go[ \t]*(?:\r?\n|$)/iy

export function* statementsOf(sql: string, dialect: Dialect): Generator<Statement> {
  let tokens: Token[] = []
  let [at, depth, delimiter] = [0, 0, ';']
  const matched = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at
    return pattern.exec(sql)?.[0]
  }
  const indexOf = (text: string, from: number): number => {
    const index = sql.indexOf(text, from)
    return index < 0 ? sql.length : index
  }
  const take = (key: string, text: string, end: number): void => {
    tokens.push({ key, text, depth })
    at = end
  }

  while (at < sql.length) {
    const letter = sql[at] as string
    const dollars = letter === '$' && dialect === 'postgres' ? matched(DOLLAR_QUOTE) : undefined
    if (letter <= ' ' || letter === '\ufeff') at++
    else if (sql.startsWith(delimiter, at)) {
      const hasRows = tokens[0]?.key === 'COPY' && tokens.some(({ key }) => key === 'STDIN')
      yield tokens
      ;[tokens, depth] = [[], 0]
      at = hasRows ? indexOf('\n\\.', at) + 3 : at + delimiter.length
    } else if (sql.startsWith('--', at) || (letter === '#' && dialect === 'mysql')) at = indexOf('\n', at)
    // MySQL runs what is in a comment that starts with `!` and a version.
    else if (dialect === 'mysql' && matched(/\/\*!\d*|\*\//y)) at += matched(/\/\*!\d*|\*\//y)?.length ?? 1
    else if (sql.startsWith('/*', at)) at = indexOf('*/', at + 2) + 2
    else if (letter === '\\' || (tokens.length === 0 ? matched(CLIENT_COMMAND) : sql[at - 1] === '\n' && matched(GO))) {
      const end = dialect === 'mysql' && letter === '\\' && sql[at + 1] !== '.' ? at + 2 : indexOf('\n', at)
      const text = sql.slice(at, end).trim()
      if (/^delimiter/i.test(text)) delimiter = text.slice('delimiter'.length).trim() || ';'
      yield tokens
      yield [{ key: '\\', text, depth: 0 }]
      ;[tokens, depth, at] = [[], 0, end]
    } else if (dollars) {
      const end = indexOf(dollars, at + dollars.length)
      take("'", sql.slice(at + dollars.length, end), end + dollars.length)
    } else if (letter === "'" || letter === '"' || letter === '`') {
      const hasEscapes = letter !== '`' && (dialect === 'mysql' || tokens.at(-1)?.key === 'E')
      const end = closingQuote(sql, at, hasEscapes)
      take(letter === "'" ? "'" : '"', sql.slice(at + 1, end), end + 1)
    } else if (letter === '[' && (dialect === 'mssql' || dialect === 'sqlite')) {
      const end = indexOf(']', at)
      take('"', sql.slice(at + 1, end), end + 1)
    } else {
      const found = matched(WORD) ?? letter
      const text = delimiter[0] === '$' ? found.replace(/(?<=.)\$.*/, '') : found
      if (letter === ')') depth--
      take(text.toUpperCase(), text, at + text.length)
      if (letter === '(') depth++
    }
  }
  yield tokens
}

function closingQuote(sql: string, start: number, hasEscapes: boolean): number {
  for (let at = start + 1; at < sql.length; at++) {
    if (sql[at] === '\\' && hasEscapes) at++
    else if (sql[at] === sql[start] && sql[++at] !== sql[start]) return at - 1
  }
  return sql.length
}

/** A name such as `public."Users"`, and where it ends. */
export function nameAt(statement: Statement, start: number): { name: string; end: number } {
  let [name, end] = [statement[start]?.text ?? '', start + 1]
  for (; statement[end]?.key === '.'; end += 2) name += `.${statement[end + 1]?.text ?? ''}`
  return { name, end }
}

/** The position after any of these words. */
export function skipping(statement: Statement, start: number, words: RegExp): number {
  let at = start
  while (words.test(statement[at]?.key ?? '')) at++
  return at
}

/** Cut at each separator that is outside all of the stretch's own parentheses. */
export function splitAt(tokens: Statement, separator: string): Statement[] {
  const parts: Token[][] = [[]]
  for (const token of tokens) {
    if (token.key === separator && token.depth === tokens[0]?.depth) parts.push([])
    else parts.at(-1)?.push(token)
  }
  return parts
}
