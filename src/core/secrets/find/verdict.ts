// Whether what stands beside a secret's name is a secret, rather than code, a reference or a message.

import type { Naming } from './naming.ts'
import {
  isCompoundName,
  isHashOrUuid,
  isLocation,
  isPlaceholder,
  isVersion,
  looksGenerated,
  looksRandom,
} from './values.ts'

export interface Value {
  readonly start: number
  readonly text: string
  readonly isQuoted: boolean
}

const CODE =
  /^[!&*@:([{<]|^[\w$]+(?:(?:\??\.|->|::)[A-Za-z_$#][\w$]*)+|^[\w$]+[!?]?[([<]|^[\w$]+(?:[,;)}]|&&|\|\||[?=]).*[:=(]/
const PUBLIC = /^(?:pk_|ssh-|AAAA[BCE]|MII[BC].{3}NBg|SHA256:|0x[\da-fA-F]{40}$|\$2[aby]\$|\$argon)/
const PATTERN = /[^ -~]{2}|\\[dswbu]|\(\?|\[\^|\[\w-\w|^\^|%[sd]\b/
const VARIABLE =
  /^[a-z_$][\w$]{0,40}(?:Key|Token|Secret|Password|Hash|Bytes|_(?:key|token|secret|password|hash|bytes))$/
const VALIDATION_RULES = /^(?=.*(?:required|nullable|sometimes|string|confirmed|min:|max:))[a-z_]+(?:[:|][\w:|,.]+)$/
const SELECTOR =
  /^[a-z]*[#.][a-z]+(?:[-_A-Z][a-z_-]+)*$|^[#.][\w-]*[Pp]assword[\w-]*$|^\/{0,2}[a-z]*\[@?[a-z-]+[*^$]?=.*\]$/
/** Kubernetes and its charts say under these which Secret to use. */
const NAMES_A_SECRET = /^secret$|(?:existing|tls|pull)[\w-]*secret$/i
const APP_PASSWORD = /^(?:[a-z]{4} ){3}[a-z]{4}$/
const PHRASE = /^[a-z]{3,12}(?: [a-z]{3,12}){3,23}$/
const IN_A_SENTENCE =
  /\b(?:pass\w*|the|your|you|for|and|not|are|has|too|with|must|should|enter|please|characters|invalid|required)\b/

export function isSecret({ text, isQuoted }: Value, naming: Naming, endsLine: boolean): boolean {
  const { isSetting, hex } = naming
  const strength = naming.needsQuotes && !isQuoted ? 'faint' : naming.strength
  if (text.length < 8 || (!isQuoted && !isSetting && VARIABLE.test(text))) return false
  if (isHarmless(text, naming)) return false
  if (/\s/.test(text)) return strength === 'password' && isQuoted && isPassPhrase(text)
  if (PATTERN.test(text) && !(isSetting && endsLine)) return false
  if (naming.isLoose && !isDrawn(text, naming)) return false
  const isPlain = /^[\w+/=.~%:|-]+$/.test(text)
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
  if (strength === 'faint' && isCompoundName(text)) return false
  if (strength === 'faint')
    return (
      isRandom &&
      isPlain &&
      text.length >= 16 &&
      (isHashOrUuid(text) ? hex === 'secret' : hasDigit || /[a-z][A-Z]/.test(text))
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

function isHarmless(text: string, { name, hex }: Naming): boolean {
  if (text.includes('-----BEGIN') || isPlaceholder(text) || isLocation(text) || isVersion(text)) return true
  if (PUBLIC.test(text) || VALIDATION_RULES.test(text) || (SELECTOR.test(text) && !looksRandom(text))) return true
  return (hex === 'hash' && isHashOrUuid(text)) || (NAMES_A_SECRET.test(name) && isCompoundName(text))
}

function isPassPhrase(text: string): boolean {
  if (APP_PASSWORD.test(text) && looksRandom(text)) return true
  // A wallet's words may be any.
  return PHRASE.test(text) && (!IN_A_SENTENCE.test(text) || /^(?!.*\b(?:the|pass\w+)\b)(?:\w+ ){11}/.test(text))
}

function isDrawn(text: string, { strength }: Naming): boolean {
  if (isCompoundName(text)) return false
  if (strength === 'password') return looksGenerated(text) || (/\d/.test(text) && /[!@#]/.test(text))
  return text.length >= 16 && /^[\w+/=.~-]+$/.test(text) && looksRandom(text)
}
