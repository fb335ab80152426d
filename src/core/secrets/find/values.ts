// What a value's own letters say: whether a person chose it, a machine drew it, or it only stands in for a secret.

/** For each letter, those that commonly follow it in English and in identifiers. */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aeilorsuyj acehiklortuy adeiorsuylg abcdefghilmnpqrstuvwxy aefilortuy aeghilnorsu
  aeiortu abcdefglmnoprstvxz aeosu aeisn adeilostuy abeimopuyls acdefgikostuvynl abcdfgiklmnoprstuvwxy aehiloprstuy ul
  acdegiklmnorstuvy acehiklmopqstuwy acehilorstuyp abcdegilmnprst aeio aehinors aeiptc elmnopst aeio`.split(/\s+/)

const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
const SHORT_WORD =
  /^(?:id|db|to|is|of|in|on|by|my|js|ts|io|ui|api|jwt|ssh|aws|url|key|sha|rsa|tls|ssl|http|https|xml|sdk|npm|cfg|ctx|msg|pwd|32|64|128|256|512)$/

/** Their digits and odd letters would pass for chance. */
const TECHNICAL_TERM =
  /(?:ed|x|curve)25519|secp\d{3}[kr]1|pbkdf2|argon2(?:id)?|chacha20|poly1305|pkcs\d\d?|oauth2|sha(?:256|384|512)/gi

export function isWord(piece: string): boolean {
  const word = piece.toLowerCase()
  if (SHORT_WORD.test(word)) return true
  if (word.length < 3 || !/^[a-z]+$/.test(word) || !/[aeiouy]/.test(word)) return false
  let odd = 0
  for (let at = 1; at < word.length; at++) {
    if (!FOLLOWERS[word.charCodeAt(at - 1) - 97]?.includes(word[at] as string)) odd++
  }
  return odd <= Math.floor((word.length + 2) / 8)
}

/** Little of it is words. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, 200).replace(TECHNICAL_TERM, 'Term')
  const pieces = sample.match(PIECES) ?? []
  const length = pieces.join('').length
  if (length < 6 || !isVaried(sample)) return false
  return pieces.filter(isWord).join('').length < length * (/\d/.test(sample) ? 0.62 : 0.45)
}

/** Random, and with digits and both cases, which no word or hash has. */
export function looksGenerated(value: string): boolean {
  return /\d/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && looksRandom(value)
}

/** Short pieces or words with signs between them, as in `eu-west-1`, `RSA-OAEP-256` or a date. */
export function isCompoundName(value: string): boolean {
  const pieces = value.split(/[-_/.:, ]+/)
  const isPiece = (piece: string): boolean =>
    /^(?:[A-Z]?[a-z\d]{0,7}|[A-Z\d]{1,7})$/.test(piece) || (/^[A-Za-z]+\d{0,4}$/.test(piece) && !looksRandom(piece))
  return pieces.length > 1 && pieces.every(isPiece)
}

/** It does not repeat or count. */
export function isVaried(value: string): boolean {
  let steps = 0
  for (let at = 1; at < value.length; at++) {
    const step = value.charCodeAt(at) - value.charCodeAt(at - 1)
    if (step === 0 || step === 1) steps++
  }
  return steps <= value.length * 0.7 && new Set(value).size >= Math.min(8, value.length / 2)
}

const MASK = /^‹|\*{3}|x{6}|X{6}|•|…|\.{3}|^[<[{(].*[>\]})]$|EXAMPLE/
const REFERENCE =
  /^(?:\$[A-Za-z_]\w*$|\$[{(]|\$env:|%[\w(]+[%)]|[#%@]\{|\{[{%\w]|<%|!\w+ |__\w+__$|ENC[[(]|(?:arn|vault|env|file|secret|ref):|projects\/[\w-]+\/)|\$\{|\{\{/
const STAND_IN =
  /(?:^|[^a-z])(?:your|change.?(?:me|it|this)|replace|placeholder|example|sample|dummy|redacted|insert|todo|here|undefined)(?:[^a-z]|$)/
const DEFAULT =
  /^(?:(?:my|the|test|dev|db|new|old|user|root|admin|some)?[-_]?(?:pass(?:word|wd)?|pwd?|secret|token|(?:api|secret)?[-_]?key)|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minio(?:admin)?|elastic|keycloak|guest|admin(?:istrator)?|root|user(?:name)?|test(?:ing)?|dev(?:elopment)?|production|staging|local(?:host)?|default|docker|disabled|required|optional|none|null|true|false|abc|xyz|123|foo|bar|baz|foobar|x-oauth-basic|[a-z]|x+)$/i

export function isPlaceholder(value: string): boolean {
  // No variable has such a name.
  if (/^\$\w{11,}$/.test(value) && looksGenerated(value)) return false
  if (MASK.test(value) || REFERENCE.test(value) || DEFAULT.test(value) || /^(.)\1*$/.test(value)) return true
  return STAND_IN.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase()) && !looksRandom(value)
}

const PATH =
  /^(?:~|\.{1,2}|[A-Za-z]:)[\\/]|^[\w./-]+\.(?:pem|key|json|ya?ml|txt|p12|pfx|crt|pub|env|[jt]sx?|py|go|rs|md|html|jks|toml|sock)$/
const FILE_IN_FOLDER = /^[\w-]+\/[\w./-]+\.[a-z][a-z\d]{1,4}$/
const HOST = /^(?:[a-z\d-]+\.)+(?:[a-z]{2,8}|\d{1,3})(?::\d+)?$/

export function isLocation(value: string): boolean {
  return HOST.test(value) || isPathOrUrl(value)
}

export function isPathOrUrl(value: string): boolean {
  // A key in base64 starts with a slash one time in 64.
  const isRooted =
    value[0] === '/' &&
    !value.includes('+') &&
    value.split('/').some((name) => isWord(name.replace(/^\./, '')) || /^(?:tmp|etc|usr|mnt|srv)$/.test(name))
  return isRooted || PATH.test(value) || FILE_IN_FOLDER.test(value) || /^[a-z][a-z\d+.-]*:\/\//.test(value)
}

export function isVersion(value: string): boolean {
  return /^(?:[~^<>=v ]*\d+\.[\dx*]+(?:\.|$| )|(?:npm|workspace|link|catalog):|sha\d+[-:]|\d{4}-\d\d-\d\d)/.test(value)
}

export function isHashOrUuid(value: string): boolean {
  return /^(?:0x)?[\da-f-]+$/i.test(value)
}
