// Secrets that their place gives away: in a URL, after `Bearer`, among a client's options, or in a Kubernetes Secret.

import type { Span } from './span.ts'
import { isPlaceholder, looksRandom } from './values.ts'

const USER_INFO = /(?:\\?\/){2}([^\s/:@"'<>`\\]{0,200})(?::([^\s/"'<>`\\]{1,300}|[^\s@"'<>`\\:]{16,100}))?@(?=[\w[$-])/y

const PLACED = new RegExp(
  [
    'Bearer +([\\w.~+/=|-]{16,4000})',
    ' (?:-u ?|--user[ =])["\']?[\\w.@-]{1,80}:([^\\s"\']{6,200})',
    'mysql\\w{0,5} [^\\n|;&]{0,200}?(?<= )-p["\']?([^\\s"\']{6,200})',
    '(?:sshpass|docker login[^\\n|;&]{0,120}?) -p ?["\']?([^\\s"\']{6,200})',
    'redis-cli[^\\n|;&]{0,120}? -a ["\']?([^\\s"\']{6,200})',
    "IDENTIFIED (?:WITH \\w{1,40} )?BY '([^'\\n]{6,200})'",
    '[Cc]ookie: [^\\n]{0,400}?(?:[Ss]ess[\\w.-]{0,20}|SESS\\w{0,20}|sid)=([\\w.%+/=:-]{16,4000})',
    '"value": "([^"\\n]{8,4000})",\\s{1,40}(?:"type": "string",\\s{1,40})?"sensitive": true',
    '"SecureString",\\s{1,40}"Value": "([^"\\n]{8,4000})"',
  ].join('|'),
  'g',
)

export function findUrlPasswords(text: string, spans: Span[]): void {
  if (!text.includes('@')) return
  for (const mark of ['://', ':\\/\\/']) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 3)) {
      USER_INFO.lastIndex = at + 1
      const [whole, user = '', password] = USER_INFO.exec(text) ?? []
      if (!whole) continue
      const end = USER_INFO.lastIndex - 1
      if (password === undefined || /^x-oauth-basic$/.test(password)) {
        const start = at + mark.length
        if (user.length >= 20 && /\d/.test(user) && looksRandom(user))
          spans.push({ start, end: start + user.length, name: 'URL token' })
      } else if (password !== user && !isPlaceholder(password) && !/^\d+[/?]|^[$%{]\w*\}?$/.test(password)) {
        spans.push({ start: end - password.length, end, name: 'URL password' })
      }
    }
  }
}

export function findPlaced(text: string, spans: Span[]): void {
  for (const found of text.matchAll(PLACED)) {
    const value = found.slice(1).find((group) => group !== undefined) ?? ''
    const isToken = /^(?:Bearer|.ookie)/.test(found[0])
    if (isPlaceholder(value) || (isToken ? !looksRandom(value) : /^[$\d]|^[a-z]+$/.test(value) && !looksRandom(value)))
      continue
    const start = found.index + found[0].lastIndexOf(value)
    spans.push({ start, end: start + value.length, name: isToken ? 'token' : 'password' })
  }
}

const SECRET_KIND = /kind\\?"?: ?\\?"?Secret(?:List)?\b/
const DATA_BLOCK = /^([ \t\d→:+-]{0,40})(?:data|stringData):[ \t]*\r?\n|"(?:data|stringData)\\?": ?\{/gm
const YAML_ENTRY =
  /([ \t\d→:+-]{0,60}?)([A-Za-z_.][\w.-]*): +["']?([^\n]*?)["']?\r?(?:\n|$)|([ \t\d→:+-]{0,60})([^\n]*)(?:\n|$)/dy
const JSON_ENTRY = /\s*\\?"([\w.-]+)\\?": ?\\?"([^"\\]*)\\?",?/dy
const KIND = /\bkind\\?"?: ?\\?"?(\w+)/g

/** Every value under `data`, whatever its key is called. */
export function findKubernetesData(text: string, spans: Span[]): void {
  if (!text.includes('Secret') || !SECRET_KIND.test(text)) return
  const kinds = [...text.matchAll(KIND)].filter(({ 1: kind = '' }) => /^(?:Secret|ConfigMap)$/.test(kind))
  let next = 0
  let reached = 0
  for (const block of text.matchAll(DATA_BLOCK)) {
    if (block.index < reached) continue
    const found: Span[] = []
    const from = block.index + block[0].length
    reached = block[1] === undefined ? jsonEntries(text, from, found) : yamlEntries(text, from, block[1].length, found)
    while ((kinds[next]?.index ?? Number.POSITIVE_INFINITY) < block.index) next++
    // Kubectl sorts keys, which puts the kind right after the data. People write it before.
    const isSorted =
      (kinds[next]?.index ?? Number.POSITIVE_INFINITY) - reached < 60 &&
      !/---|apiVersion/.test(text.slice(reached, kinds[next]?.index))
    if ((kinds[isSorted ? next : next - 1]?.[1] ?? 'Secret') !== 'Secret') continue
    for (const span of found)
      if (span.end - span.start >= 4 && !isPlaceholder(text.slice(span.start, span.end))) spans.push(span)
  }
}

function jsonEntries(text: string, from: number, found: Span[]): number {
  let at = from
  JSON_ENTRY.lastIndex = at
  for (let entry = JSON_ENTRY.exec(text); entry; entry = JSON_ENTRY.exec(text)) {
    const [start = 0, end = 0] = entry.indices?.[2] ?? []
    found.push({ start, end, name: entry[1] ?? '' })
    at = JSON_ENTRY.lastIndex
  }
  return at
}

function yamlEntries(text: string, from: number, depth: number, found: Span[]): number {
  let name = 'data'
  for (let at = from; ; at = YAML_ENTRY.lastIndex) {
    YAML_ENTRY.lastIndex = at
    const entry = at < text.length ? YAML_ENTRY.exec(text) : null
    if (!entry || (entry[1] ?? entry[4] ?? '').length <= depth) return at
    name = entry[2] ?? name
    const [start = 0, end = 0] = entry.indices?.[3] ?? entry.indices?.[5] ?? []
    // A line of a block may start with what could also be a line number.
    const lead = entry[5] === undefined ? 0 : (/\S*$/.exec(entry[4] ?? '')?.[0].length ?? 0)
    if (text[start] !== '#') found.push({ start: start - lead, end, name })
  }
}
