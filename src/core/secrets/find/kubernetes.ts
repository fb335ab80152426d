import { type Finder, matchAt } from './sieve.ts'
import type { Span } from './span.ts'
import { isPlaceholder } from './values.ts'

const SECRET_KIND = /kind\\?"?: ?\\?"?Secret(?:List)?\b/y
const DATA_BLOCK = /^([ \t\d→:+-]{0,40})(?:data|stringData):[ \t]*\r?\n|"(?:data|stringData)\\?": ?\{/gm
const YAML_ENTRY =
  /([ \t\d→:+-]{0,60}?)([A-Za-z_.][\w.-]*): +["']?([^\n]*?)["']?\r?(?:\n|$)|([ \t\d→:+-]{0,60})([^\n]*)(?:\n|$)/dy
const JSON_ENTRY = /\s*\\?"([\w.-]+)\\?": ?\\?"([^"\\]*)\\?",?/dy
const DOCUMENT_END = /^[ \t\d→:+-]{0,20}---\s*$/
const NEXT_OBJECT = /---|apiVersion|\{|- $/
const KIND = /\bkind\\?"?: ?\\?"?(\w+)/g

/** Every value under `data`, whatever its key is called. */
export const kubernetesData: Finder = {
  hints: ['kind'],
  lookAt(at, { text, spans }) {
    if (!matchAt(SECRET_KIND, text, at)) return at
    findData(text, spans)
    return text.length
  },
}

function findData(text: string, spans: Span[]): void {
  const kinds = [...text.matchAll(KIND)].filter(({ 1: kind = '' }) =>
    /^(?:(?:External|Sealed)?Secret|ConfigMap)$/.test(kind),
  )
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
      !NEXT_OBJECT.test(text.slice(reached, kinds[next]?.index))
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
    if (!entry || (entry[1] ?? entry[4] ?? '').length <= depth || DOCUMENT_END.test(entry[0])) return at
    name = entry[2] ?? name
    const [start = 0, end = 0] = entry.indices?.[3] ?? entry.indices?.[5] ?? []
    // A line of a block may start with what could also be a line number.
    const lead = entry[5] === undefined ? 0 : (/\S*$/.exec(entry[4] ?? '')?.[0].length ?? 0)
    if (text[start] !== '#') found.push({ start: start - lead, end, name })
  }
}
