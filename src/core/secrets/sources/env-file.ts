// Loaders disagree about quotes, escapes and comments, so each line gives every value that one of them would read.

export interface EnvEntry {
  readonly name: string
  /** The likeliest first. */
  readonly readings: readonly string[]
  readonly isCommentedOut: boolean
}

export interface EnvFile {
  readonly entries: readonly EnvEntry[]
  /** Those that are no assignment, comment or part of a value. */
  readonly badLines: readonly { readonly number: number; readonly text: string }[]
}

const ASSIGNMENT =
  /^[ \t]*(#[# \t]{0,20})?(?:(?:export|set|declare -x|readonly)[ \t]+|\$env:)?["']?([A-Za-z_][\w.-]{0,200})["']?[ \t]*(?:[:?+]?=|:(?=[ \t]))[ \t]*/
const AFTER_QUOTE = /[ \t]*[,;]?[ \t]*(?:#[^\n]*)?(?:\n|$)/y
const FORMER_VALUE = /\s# ?(?:old|was|previous(?:ly)?)[:= ] ?["']?([^\s"']+)["']?$/i
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' }
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’' }

/** Without a byte order mark, the gaps of UTF-16, and any line end but `\n`. */
export function plainText(saved: string): string {
  return saved.replace(/^[\ufeff\ufffd]+|\0/g, '').replace(/\r\n?/g, '\n')
}

export function parseEnvFile(saved: string): EnvFile {
  const text = plainText(saved)
  const entries: EnvEntry[] = []
  const badLines: { number: number; text: string }[] = []
  let [start, valueEnd] = [0, 0]
  // The lines inside a value are read too, since a quote that was left open would swallow them.
  for (const [at, line] of text.split('\n').entries()) {
    const [head, comment, name] = ASSIGNMENT.exec(line.replaceAll('\u00a0', ' ')) ?? []
    const isInValue = start < valueEnd
    let isBad = !/^\s*(?:$|[#;]|\/\/|\[\w+\]\s*$)/.test(line)
    if (head && name) {
      const rest = line.slice(head.length).trimEnd()
      const closer = CLOSERS[rest[0] ?? '']
      const from = start + head.length + 1
      const end = closer ? closingAt(text, from, closer) : -1
      const quoted = end < 0 ? [] : quotedReadings(text.slice(from, end))
      const isOnOneLine = end >= 0 && end < start + line.length
      entries.push({
        name,
        readings: [...new Set(isOnOneLine ? quoted : [...quoted, ...bareReadings(rest)])].filter(Boolean),
        isCommentedOut: comment !== undefined,
      })
      const former = FORMER_VALUE.exec(rest)?.[1]
      if (former) entries.push({ name, readings: [former], isCommentedOut: true })
      if (!comment) valueEnd = Math.max(valueEnd, end)
      isBad = !comment && closer !== undefined && end < 0
    }
    if (isBad && !isInValue) badLines.push({ number: at + 1, text: line })
    start += line.length + 1
  }
  return { entries, badLines }
}

/** The first quote that ends a line. On a later line, only the first quote of all can be it. */
function closingAt(text: string, from: number, quote: string): number {
  const lineEnd = text.indexOf('\n', from)
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    const isLater = lineEnd >= 0 && at > lineEnd
    const isEscaped = text[at - 1] === '\\' && text[at - 2] !== '\\'
    AFTER_QUOTE.lastIndex = at + 1
    if (AFTER_QUOTE.test(text) && !(isEscaped && isLater)) return at
    if (isLater && !isEscaped) break
  }
  return -1
}

function quotedReadings(inner: string): string[] {
  const unescaped = inner.replace(/'\\''|\\(.)/gs, (_, letter = "'") => ESCAPED[letter] ?? letter)
  return [inner, unescaped, inner.replace(/\\([\\"'`$])/g, '$1'), inner.replaceAll('$$', '$')]
}

function bareReadings(rest: string): string[] {
  const [uncommented = ''] = rest.split(/(?:^|\s)#/, 1)
  const value = uncommented.trimEnd()
  const unopened = value.replace(/^["'`“‘]|;$/g, '')
  const [beforeHash = ''] = unopened.split('#', 1)
  const unquoted = value.replace(/\\(.)|["'`“‘]/g, '$1')
  // Some loaders take what looks like a comment for the value.
  return [unopened, beforeHash, unquoted, /^#\S+$/.test(rest) ? rest : '']
}
