// Hides the secrets in a tool's result, whatever its shape.

import { strengthOf } from './find/names.ts'
import { type Redactor, replaced } from './redactor.ts'

export const WITHHELD = 'jackline shield: this was withheld, because it could not be checked for secrets'

const MEDIA = /^(?:base64|image|audio)$/
/** These say what shape a result has, and the host checks them. */
const SHAPE_FIELDS = /^(?:type|mode|status|filePath|tool_use_id)$/

/** Returns the very same value if it holds no secret. Throws for one that no marker can stand for. */
export function scrubbed<T>(value: T, redactor: Redactor): T {
  const { size } = redactor.vault
  const once = walk(value, '', redactor)
  // What a later field gave away may stand bare in an earlier one.
  return (redactor.vault.size > size ? walk(value, '', redactor) : once) as T
}

/** The same shape, with none of the text. */
export function withheld(value: unknown, field = ''): unknown {
  if (typeof value === 'string') return SHAPE_FIELDS.test(field) || value === '' ? value : WITHHELD
  if (typeof value === 'number') return Math.abs(value) < 1e7 ? value : 0
  if (Array.isArray(value)) return value.slice(0, 1).map((item) => withheld(item))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withheld(inner, name)]))
}

function walk(value: unknown, field: string, redactor: Redactor): unknown {
  if (typeof value === 'string') return scrubbedField(field, value, redactor)
  if (typeof value === 'number' && redactor.find(String(value)).length > 0)
    throw new Error('a secret stands in it as a number')
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const isLines = value.length > 1 && value.every((item) => typeof item === 'string' && !item.includes('\n'))
    const items = isLines ? scrubbedLines(value, redactor) : value.map((item) => walk(item, field, redactor))
    return items.every((item, at) => item === value[at]) ? value : items
  }
  const { type, isImage } = value as Record<string, unknown>
  const isMedia = (name: string): boolean =>
    name === 'base64' || (name === 'data' && MEDIA.test(String(type))) || (name === 'stdout' && isImage === true)
  const before = Object.entries(value)
  const after = before.map(([name, inner]) => [
    redactor.redact(name),
    isMedia(name) ? inner : walk(inner, name, redactor),
  ])
  return after.every(([name, inner], at) => name === before[at]?.[0] && inner === before[at]?.[1])
    ? value
    : Object.fromEntries(after)
}

function scrubbedField(field: string, text: string, redactor: Redactor): string {
  if (text.length > 8_000 || text.includes('"') || !strengthOf(field)) return redactor.redact(text)
  const lead = `${JSON.stringify(field)}: "`
  const shown = redactor.redact(`${lead}${text}"`)
  return shown.startsWith(lead) && shown.endsWith('"') ? shown.slice(lead.length, -1) : redactor.redact(text)
}

/** Read together, since a key or a wrapped value runs over several. Each stays a line. */
function scrubbedLines(lines: readonly string[], redactor: Redactor): string[] {
  const text = lines.join('\n')
  const hidden = redactor.hide(text).map((span) => ({
    ...span,
    marker: span.marker + (text.slice(span.start, span.end).match(/\n[-+ ]?/g) ?? []).join(''),
  }))
  return replaced(text, hidden).split('\n')
}
