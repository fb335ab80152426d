// The ways in which one value may be written.

import { type Shadow, shadowOf } from './shadow.ts'
import { tokenAt } from './tokens.ts'
import { isWord, looksRandom } from './values.ts'

export interface Needle {
  readonly text: string
  readonly name: string
  readonly isBase64: boolean
  /** The stretch that a fragment must come from. Empty for a value that counts only whole. */
  readonly random: readonly [from: number, to: number]
  /** It counts only between other than base64 letters: a line of a private key may also lie inside the public one. */
  readonly standsAlone: boolean
  /** A spelling that is seldom met. It is looked for by its start alone, which keeps the search fast. */
  readonly isRare?: boolean
}

const LONGEST_ENCODED = 400
const RARE_LENGTHS = { least: 12, most: 128 }
const OFFSETS = [0, 1, 2]
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }
const ESCAPES =
  /(?:%(?:25)*[\da-f]{2}){1,12}|\\{1,8}(?:u[\da-f]{4}|x[\da-f]{2})|&(?:amp;)*(?:amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-f]{1,5});|\+/gi
const FILLER = /[ \t\\│|]{0,8}\r?\n[ \t│|>]{0,40}(?:\d{1,7}[\t→])?|\\{1,16}[nrt]?|["']/g

/** Its UTF-8 bytes, one letter each. */
export function asBytes(text: string): string {
  return encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd')).replace(/%(..)/g, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  )
}

function decoded(escaped: string): string {
  if (escaped === '+') return ' '
  const fromCode = (digits: string, radix: number): string =>
    String.fromCharCode(Number.parseInt(digits, radix)).replace('+', ' ')
  if (escaped[0] === '%') return escaped.replace(/%(?:25)*(..)/g, (_, hex) => fromCode(hex, 16))
  if (escaped[0] === '\\') return fromCode(escaped.replace(/^\\+./, ''), 16)
  const name = escaped
    .slice(1, -1)
    .replace(/^(?:amp;)+/, '')
    .toLowerCase()
  return ENTITIES[name] ?? (name[1] === 'x' ? fromCode(name.slice(2), 16) : fromCode(name.slice(1), 10))
}

/** The text with its escapes read, and without what quoting and wrapping add. A value reads the same however it was escaped. */
export function unescaped(text: string): Shadow {
  const first = shadowOf(text, ESCAPES, decoded)
  const second = shadowOf(first.text, FILLER)
  return { text: second.text, trace: (span) => first.trace(second.trace(span)) }
}

export function needlesFor(name: string, value: string): Needle[] {
  const bytes = asBytes(value)
  const isRandom = randomPartOf(value)[1] > 0
  const plain = [...new Set([value, bytes].flatMap((text) => [text, unescaped(text).text]))].map(
    (text): Needle => ({
      text,
      name,
      isBase64: false,
      random: isRandom ? randomPartOf(text) : [0, 0],
      standsAlone: false,
    }),
  )
  if (value.length > LONGEST_ENCODED) return plain
  const [from, to] = randomPartOf(bytes)
  const encoded = OFFSETS.flatMap((offset) => {
    const text = base64At(offset, bytes)
    const random = [Math.ceil((from * 4) / 3), Math.floor((to * 4) / 3)] as const
    const alphabets = new Set([text, text.replaceAll('+', ' '), text.replaceAll('+', '-').replaceAll('/', '_')])
    return [...alphabets].map(
      (spelled): Needle => ({ text: spelled, name, isBase64: true, random, standsAlone: false }),
    )
  })
  return [...plain, ...encoded, ...(isRandom ? rareNeedlesFor(name, value, bytes) : [])]
}

/** In another case, in UTF-16, in base64 twice, and as Compose or a UUID without dashes has it. */
function rareNeedlesFor(name: string, value: string, bytes: string): Needle[] {
  if (value.length < RARE_LENGTHS.least || value.length > RARE_LENGTHS.most) return []
  const wide = [...bytes].join('\0')
  const plain = [value.toUpperCase(), value.toLowerCase(), value.split('$').join('$$'), value.replaceAll('-', ''), wide]
  const encoded = [base64At(0, base64At(0, bytes)), ...OFFSETS.map((offset) => base64At(offset, wide))]
  return [...new Set([...plain, ...encoded])]
    .filter((text) => text !== value && text.length >= RARE_LENGTHS.least)
    .map((text) => ({ text, name, isBase64: encoded.includes(text), random: [0, 0], standsAlone: false, isRare: true }))
}

/** Without the letters at both ends, which also depend on the bytes around it. */
function base64At(offset: number, bytes: string): string {
  return btoa(' '.repeat(offset) + bytes).slice(
    Math.ceil((offset * 4) / 3),
    Math.floor(((offset + bytes.length) * 4) / 3),
  )
}

/** Leaves out what other values share: a provider's prefix, the head of a JWT, and words at either end. */
function randomPartOf(value: string): [number, number] {
  let from = /^eyJ.*\./.exec(value)?.[0].length ?? tokenAt(value, 0)?.randomFrom ?? 0
  let to = value.length
  const isPublic = (piece: string): boolean => isWord(piece) || /^[a-z]{1,4}\d{0,2}$/.test(piece)
  for (
    let word = /^([^\W_]+)[_:.-]/.exec(value.slice(from));
    word?.[1] && isPublic(word[1]);
    word = /^([^\W_]+)[_:.-]/.exec(value.slice(from))
  ) {
    from += word[0].length
  }
  for (
    let word = /[_.-]([a-z]{4,20})$/.exec(value);
    word?.[1] && isWord(word[1]);
    word = /[_.-]([a-z]{4,20})$/.exec(value.slice(0, to))
  ) {
    to -= word[0].length
  }
  const core = value.slice(from, to)
  return core.length >= 10 && looksRandom(core) ? [from, to] : [0, 0]
}
