import { groupBy } from '../../batches.ts'
import { once, remember } from '../../remember.ts'
import { escapeRegex } from '../../shell/programs/regex.ts'
import { MARKED_INSIDE, PROVIDERS } from './providers.ts'
import type { Span } from './span.ts'
import { isVaried, looksRandom } from './values.ts'

const AROUND = 80
const LONGEST_MARKED = 400
/** A token may follow an escape such as `\n` or `%3D`, but no other letter or digit. */
const ESCAPE_BEFORE = /(?:\\[nrt]|%[\dA-F]{2}|\\u[\da-f]{4}|\/bot)$/i
const AWS_SECRET = /(?<![\w+/])[A-Za-z0-9+/]{40}(?![\w+/=])/g

const table = once(() => {
  const starts = PROVIDERS.flatMap((provider) => provider.prefixes.split(' ').map((prefix) => ({ prefix, provider })))
  const heads = groupBy(starts, ({ prefix }) => prefix.slice(0, 2))
  // One pass finds every start. Only where a long word follows is a provider's own pattern tried.
  const prefixes = [...new Set(starts.map(({ prefix }) => escapeRegex(prefix)))].sort().join('|')
  return { heads, finder: new RegExp(`(?:${prefixes})(?=[\\w.+/!$-]{12})`, 'g') }
})
const bodies = new Map<string, RegExp>()

/** The token that starts here, and where its random part does. */
export function tokenAt(text: string, start: number): (Span & { randomFrom: number }) | undefined {
  for (const { prefix, provider } of table().heads.get(text.slice(start, start + 2)) ?? []) {
    if (!text.startsWith(prefix, start)) continue
    const body = remember(bodies, provider.body, () => new RegExp(provider.body, 'y'))
    const randomFrom = start + prefix.length
    body.lastIndex = randomFrom
    const [found] = body.exec(text) ?? []
    if (found && isDrawn(found))
      return {
        start,
        end: body.lastIndex,
        randomFrom,
        name: provider.name === 'JWT' ? 'JWT' : `${provider.name} token`,
      }
  }
  return undefined
}

function isDrawn(body: string): boolean {
  // Random letters spell a word now and then, but a name or a placeholder has few capitals and digits, or gaps.
  const isDense =
    !/_.*_|YOUR|HERE|TOKEN/.test(body) && body.replace(/[^A-Z\d]/g, '').length > body.length * 0.35 && isVaried(body)
  return (isDense || looksRandom(body.slice(-120))) && !/EXAMPLE|x{8}|X{8}/.test(body)
}

export function findTokens(text: string, spans: Span[]): void {
  const { finder } = table()
  finder.lastIndex = 0
  for (let found = finder.exec(text); found; found = finder.exec(text)) {
    const { index } = found
    const before = text[index - 1] ?? ' '
    if (/[A-Za-z\d]/.test(before) && !ESCAPE_BEFORE.test(text.slice(Math.max(0, index - 6), index))) continue
    const token = isInsideBase64(text, index) ? undefined : tokenAt(text, index)
    if (!token) {
      // The word that it starts is no token, and trying each start inside it would take quadratic time.
      WORD.lastIndex = index
      const length = WORD.exec(text)?.[0].length ?? 0
      if (length > 200) finder.lastIndex = index + length
      continue
    }
    spans.push(token)
    finder.lastIndex = token.end
    if (token.name === 'AWS token') findAwsSecret(text, token, spans)
  }
  for (const [name, mark, around] of MARKED_INSIDE) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + AROUND / 4)) {
      const from = Math.max(0, at - AROUND)
      const [start = 0, end = 0] = around.exec(text.slice(from, at + LONGEST_MARKED))?.indices?.[1] ?? []
      if (isDrawn(text.slice(from + start, from + end)))
        spans.push({ start: from + start, end: from + end, name: name.endsWith('webhook') ? name : `${name} token` })
    }
  }
}

const WORD = /[\w.-]{0,16000}/y

/** A picture or a source map spells every short prefix sooner or later. */
function isInsideBase64(text: string, at: number): boolean {
  return (
    (text[at - 1] === '+' || text[at - 1] === '/') &&
    /^[A-Za-z\d+/]{8}/.test(text.slice(at, at + 8)) &&
    /[A-Za-z\d+/]{40}$/.test(text.slice(Math.max(0, at - 40), at))
  )
}

/** An AWS secret has no shape of its own, but is often on its key id's line. */
function findAwsSecret(text: string, { end }: Span, spans: Span[]): void {
  const [line = ''] = text.slice(end, end + 200).split('\n', 1)
  for (const { 0: found, index } of line.matchAll(AWS_SECRET)) {
    if (/[A-Z]/.test(found) && isDrawn(found))
      spans.push({ start: end + index, end: end + index + 40, name: 'AWS secret' })
  }
}
