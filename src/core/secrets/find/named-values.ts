// Values that the name beside them calls secret: in JSON, YAML, TOML, INI, XML, code, flags, headers and queries.

import { remember } from '../../remember.ts'
import { type Strength, strengthOf } from './names.ts'
import { type Finder, matchAt } from './sieve.ts'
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
const NAMED = new RegExp(`(?:${WORDS})(?<rest>[\\w.-]{0,40})(?:${JOINS.join('|')})`, 'yi')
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

export const namedValues: Finder = {
  hints: WORDS.split('|'),
  lookAt(at, { text, keys, spans }) {
    NAMED.lastIndex = at
    if (!NAMED.test(text)) return at
    const from = NAMED.lastIndex
    // Most names are followed by code, or by something short.
    MAY_BE_VALUE.lastIndex = from
    const found = MAY_BE_VALUE.test(text) ? matchAt(NAMED, text, at) : null
    const naming = found && namingOf(found, text)
    const value = naming && !keys.identifiers.has(naming.name) && valueAt(text, from, naming.stops)
    if (!value) return from
    const end = value.start + value.text.length
    const isHidden = isSecret(value, naming, /^(?:$|\r?\n|\\n| +#)/.test(text.slice(end, end + 4)))
    if (isHidden) spans.push({ start: value.start, end, name: naming.name })
    return isHidden || value.text.length > 200 ? end : from
  },
}

interface Naming {
  readonly name: string
  readonly strength: Strength
  /** Set where a bare word may as well be prose. */
  readonly needsQuotes: boolean
  /** It stands where no code does: after a flag, in a URL or a tag, or as `NAME=value`. */
  readonly isSetting: boolean
  readonly mayBeHex: boolean
  /** What ends a value without quotes. */
  readonly stops: RegExp
}

/** Undefined unless the match is a secret's name, joined to a value in a way that is in use. */
function namingOf(found: RegExpExecArray, text: string): Naming | undefined {
  const { pair, sign, tag, comma, space } = found.groups ?? {}
  const before = text.slice(Math.max(0, found.index - 61), found.index)
  const head = startOfName(before)
  const spelled = head + (/^[\w.-]+/.exec(found[0])?.[0] ?? '')
  const lead = before.slice(0, before.length - head.length)
  const name = (lead.endsWith('\\') ? spelled.replace(/^[nrt]/, '') : spelled).replace(/^-+D?(?=[a-z]|$)|^[-.]+/, '')
  const isInUrl = sign === '=' && /(?:[?&]|&amp;|u0026)$/.test(lead)
  if (strengths.size > 10_000) strengths.clear()
  const strength = isInUrl && ONLY_IN_URL.test(name) ? 'faint' : remember(strengths, name, () => strengthOf(name))
  if (!strength) return undefined

  const isShouted = name === name.toUpperCase()
  const isFlag = spelled.startsWith('--')
  const isArgument = isShouted && strength !== 'faint' && /\(\s*\\*["']$/.test(lead)
  if (comma && !isFlag && !isArgument) return undefined
  if (space && !isFlag && !BEFORE_SPACED.test(lead.slice(lead.lastIndexOf('\n') + 1))) return undefined
  if (tag && !/(?:<|<\w+:|(?:name|key)=")$/.test(lead)) return undefined

  const isHeader = /authorization$/i.test(name)
  const isSetting =
    isFlag || isInUrl || tag !== undefined || (found[0].endsWith('=') && sign === '=' && !/[(,] ?$/.test(lead))
  const isInMarkup = tag !== undefined || pair?.endsWith('>')
  const isInList = lead.endsWith(';') || name.toLowerCase() === 'cookie'
  return {
    name,
    strength: isHeader ? 'faint' : strength,
    needsQuotes: space !== undefined && !isFlag && !lead.includes('login'),
    isSetting,
    mayBeHex: isHeader || strength !== 'faint' || (isShouted && isSetting) || /secret|pass|token|sig/i.test(name),
    stops: isInMarkup ? /<|\]\]>/ : isInUrl ? /[&#)>]/ : isInList ? /;/ : /[,;&][\w.-]{2,30}=(?!=|$)|<\//,
  }
}

/** Where only a space parts a name from its value. */
const BEFORE_SPACED = /(?:ENV|login \S+|config set|set -x|setenv|setx|WITH|ENCRYPTED)\s+$|^\s*$/
const MAY_BE_VALUE = /(?:[bru]?\\{0,7}["'`][^"'`\n]{4}|[^\s"'`]{8}|[A-Z][A-Za-z-]{2,8} )/y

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

function isSecret({ text, isQuoted }: Value, naming: Naming, endsLine: boolean): boolean {
  const { isSetting, mayBeHex } = naming
  const strength = naming.needsQuotes && !isQuoted ? 'faint' : naming.strength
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
