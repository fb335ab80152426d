// Values that the name beside them calls secret: in JSON, YAML, TOML, INI, XML, code, flags, headers and queries.

import { remember } from '../../remember.ts'
import { type Strength, strengthOf } from './names.ts'
import type { Span } from './span.ts'
import { isHashOrUuid, isLocation, isPlaceholder, isVersion, looksRandom } from './values.ts'

const QUOTE = `\\\\{0,7}["'\`]`
const WORDS = 'pass|pw|secret|token|key|credential|auth|salt|pepper|cookie|sig'
const JOINS = [
  // `name: DB_PASSWORD` and `value: …`, as Kubernetes, .NET and Terraform write a pair.
  `(?<pair>(?:${QUOTE})?(?:,|: ?\\{|</key>|</name>)?\\s{0,40}(?:(?:${QUOTE})?(?:Parameter)?value(?:${QUOTE})? ?[:=] ?|<string>|<value>))`,
  `(?:${QUOTE}\\]?)?(?:: ?(?:string|str|&str) )?[ \\t]{0,40}(?<sign>=>|:=|:(?!:)|=(?![=~]))[ \\t]{0,40}(?:[|>][-+]?\\r?\\n[ \\t]{1,40})?`,
  `(?<tag>(?: [\\w:]{1,20}="[^"<>]{0,40}")?"?>\\s{0,40}(?:<!\\[CDATA\\[)?)`,
  `(?<comma>${QUOTE},\\s{0,20})(?=${QUOTE})`,
  `(?<space>[ \\t]{1,20})(?=["']|\\S{0,24}\\d|[A-Za-z]{16})`,
]
const NAMED = new RegExp(`(?:${WORDS})(?<rest>[\\w.-]{0,40})(?:${JOINS.join('|')})`, 'gi')
const OPENING = /[bru]?(\\{0,7}["'`])/y
const BARE = /(?:[^\s"'`\\]|\\(?![nrt"'\\]))+/y
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|SSWS|OAuth|Negotiate|NTLM) +/iy
const LONGEST_VALUE = 8_000

const CODE =
  /^[!&*@:([{<]|^[\w$]+(?:(?:\??\.|->|::)[A-Za-z_$#][\w$]*)+|^[\w$]+[!?]?[([<]|^[\w$]+(?:[,;)}]|&&|\|\||[?=]).*[:=(]/
const ONLY_IN_URL = /^(?:key|sig|signature|x-(?:amz|goog)-signature)$/i
const strengths = new Map<string, Strength | undefined>()

interface Value {
  readonly start: number
  readonly text: string
  readonly isQuoted: boolean
}

export interface KeyNames {
  readonly secret: ReadonlySet<string>
  /** They match the rule, but hold names. */
  readonly identifiers: ReadonlySet<string>
}

export function findNamedValues(text: string, keys: KeyNames, spans: Span[]): void {
  if (strengths.size > 10_000) strengths.clear()
  NAMED.lastIndex = 0
  for (let found = NAMED.exec(text); found; found = NAMED.exec(text)) {
    const from = NAMED.lastIndex
    // Most names are followed by code, or by something short.
    if (!MAY_BE_VALUE.test(text.slice(from, from + 9))) continue
    const { pair, sign, tag, comma, space } = found.groups ?? {}
    const before = text.slice(Math.max(0, found.index - 61), found.index)
    const head = startOfName(before)
    const spelled = head + (/^[\w.-]+/.exec(found[0])?.[0] ?? '')
    const lead = before.slice(0, before.length - head.length)
    const name = (lead.endsWith('\\') ? spelled.replace(/^[nrt]/, '') : spelled).replace(/^-+D?(?=[a-z]|$)|^[-.]+/, '')
    const isInUrl = sign === '=' && /(?:[?&]|&amp;|u0026)$/.test(lead)
    const strength = isInUrl && ONLY_IN_URL.test(name) ? 'faint' : remember(strengths, name, () => strengthOf(name))
    if (!strength || keys.identifiers.has(name)) continue

    const isShouted = name === name.toUpperCase()
    const isFlag = spelled.startsWith('--')
    if (comma && !isFlag && !(isShouted && /\(\s*\\*["']$/.test(lead) && strength !== 'faint')) continue
    if (
      space &&
      !isFlag &&
      !/^(?:(?:ENV|login \S+|config set|set -x|setenv|setx|WITH|ENCRYPTED)\s+|)$/.test(
        /(?:ENV|login \S+|config set|set -x|setenv|setx|WITH|ENCRYPTED)\s+$|\S\s*$/.exec(
          lead.slice(lead.lastIndexOf('\n') + 1),
        )?.[0] ?? '',
      )
    )
      continue
    if (tag && !/(?:<|<\w+:|(?:name|key)=")$/.test(lead)) continue

    const isSetting =
      isFlag || isInUrl || tag !== undefined || (sign === '=' && found[0].endsWith('=') && !/[(,] ?$/.test(lead))
    const stops =
      tag || pair?.endsWith('>')
        ? /<|\]\]>/
        : isInUrl
          ? /[&#)>]/
          : lead.endsWith(';') || name.toLowerCase() === 'cookie'
            ? /;/
            : /[,;&][\w.-]{2,30}=(?!=|$)|<\//
    const value = valueAt(text, from, stops)
    if (!value) continue
    const isHeader = /authorization$/i.test(name)
    const isHidden = isSecret(
      value,
      isHeader || (space && !isFlag && !value.isQuoted && !lead.includes('login')) ? 'faint' : strength,
      {
        isSetting,
        mayBeHex: isHeader || strength !== 'faint' || (isShouted && isSetting) || /secret|pass|token|sig/i.test(name),
        endsLine: /^(?:$|\r?\n|\\n| +#)/.test(
          text.slice(value.start + value.text.length, value.start + value.text.length + 4),
        ),
      },
    )
    if (isHidden) spans.push({ start: value.start, end: value.start + value.text.length, name })
    if (isHidden || value.text.length > 200) NAMED.lastIndex = value.start + value.text.length
  }
}

const MAY_BE_VALUE = /^(?:[bru]?\\*["'`][^"'`\n]{4}|[^\s"'`]{8}|[A-Z][A-Za-z-]{2,8} )/

function startOfName(before: string): string {
  let at = before.length
  while (at > 0 && /[\w.-]/.test(before[at - 1] as string)) at--
  return before.slice(at)
}

function valueAt(text: string, from: number, stops: RegExp): Value | undefined {
  OPENING.lastIndex = from
  const quote = OPENING.exec(text)?.[1]
  SCHEME.lastIndex = quote ? OPENING.lastIndex : from
  const start = SCHEME.lastIndex + (SCHEME.exec(text)?.[0].length ?? 0)
  const rest = text.slice(start, start + LONGEST_VALUE)
  if (quote) {
    let end = rest.indexOf(quote)
    while (end > 0 && rest[end - 1] === '\\' && rest[end - 2] !== '\\') end = rest.indexOf(quote, end + 1)
    const quoted = rest.slice(0, end)
    return end < 0 || quoted.includes('\n') ? undefined : { start, text: quoted, isQuoted: true }
  }
  BARE.lastIndex = 0
  const [word = ''] = BARE.exec(rest) ?? []
  const [bare = ''] = word.split(stops, 1)
  let end = bare.length
  while (end > 0 && ',;)}]'.includes(bare[end - 1] as string)) end--
  return { start, text: bare.slice(0, end), isQuoted: false }
}

interface Setting {
  /** It stands where no code does: after a flag, in a URL or a tag, or as `NAME=value`. */
  readonly isSetting: boolean
  readonly mayBeHex: boolean
  readonly endsLine: boolean
}

function isSecret({ text, isQuoted }: Value, strength: Strength, { isSetting, mayBeHex, endsLine }: Setting): boolean {
  if (text.length < 8 || text.includes('-----BEGIN') || isPlaceholder(text) || isLocation(text) || isVersion(text))
    return false
  if (/^(?:pk_|ssh-|AAAA[BCE]|MII[BC].{3}NBg|SHA256:|0x[\da-fA-F]{40}$|\$2[aby]\$|\$argon)/.test(text)) return false
  const isPlain = /^[\w+/=.~%:|-]+$/.test(text)
  // Prose, markup and patterns.
  if (
    /\s/.test(text)
      ? !(strength === 'password' && isQuoted && /^(?:[a-z]{4} ){3}[a-z]{4}$/.test(text) && looksRandom(text))
      : /[^ -~]{2}|\\[dswbu]|\(\?|\[\^|\[\w-\w|^\^|%[sd]\b/.test(text) && !(isSetting && endsLine)
  )
    return false
  const isRandom = looksRandom(text)
  const hasDigit = /\d/.test(text)
  const isLiteral =
    isQuoted || (isSetting && endsLine && !/^[a-z_]\w*(?:\.[a-z_]\w*)+(?:$|[([])|^[a-z_]+[([]/i.test(text))
  if (
    !isLiteral &&
    CODE.test(text) &&
    !(isRandom && hasDigit && (isPlain ? text.length >= 32 : endsLine && !/[;,{(]$|\(\)|["'.]/.test(text)))
  )
    return false
  if (/^[\d.,_-]+$/.test(text)) return strength === 'password' && isRandom
  if (strength === 'faint')
    return (
      isRandom && isPlain && text.length >= 16 && (isHashOrUuid(text) ? mayBeHex : hasDigit || /[a-z][A-Z]/.test(text))
    )
  if (isRandom && (hasDigit || text.length >= 16 || (strength === 'password' && (isLiteral || endsLine)))) return true
  if (!isQuoted && !isSetting && !endsLine) return false
  // What a person chose: words with a number or a sign, or several words.
  const hasNumber = /\d\d/.test(text.replace(/(?:base|sha|int|float|utf|[ehr]s|aes|ed|x|p)-?\d+/gi, ''))
  if (strength === 'secret') return hasNumber && /[a-z]/.test(text)
  const isPhrase = /^[a-z]+(?:-[a-z]+){2,}$/i.test(text) && !/pass|secret|input|field|icon|form/i.test(text)
  return (
    hasNumber ||
    isPhrase ||
    ((isQuoted || isSetting) && /[a-z]/i.test(text) && /[\d!@#$%^&*]/.test(text)) ||
    /[a-z]\d[a-z].*[!@#]|[!@#].*\d/i.test(text)
  )
}
