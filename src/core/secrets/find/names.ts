// What the name of a variable or a key says about its value.

const set = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/))

const ENDING = /(?:pass|passwd|pw|pwd|(?:password|secret|token|key)s?)$|^secretkey/
const WHOLE = set(
  'dsn credential credentials creds private passphrase passcode salt pepper auth pat psk pin cookie mnemonic',
)
const NOT_AN_ENDING = set('bypass compass monkey monkeys hockey turkey donkey hotkey hotkeys oldpwd')
const PASSWORD =
  /pass(?:wd|word|phrase|code)$|^(?:(?:db|smtp|mail|user|admin|root|bind|store|key|require|ssh)?(?:pass|pwd?)|mnemonic)$/
const SECRET = /(?:secret|token|credentials?|apikey|authorization)$|^(?:auth|salt|pepper|dsn|cookie|creds|psk)$/
const PLURAL = /(?<=password|secret|token|key)s$/
/** After a secret word, these only say which of several it is. */
const VARIANT = set('prod production dev development staging live local old new previous b base')

/** After a secret word, these make it the name of something about the secret. */
const DESCRIPTOR =
  set(`path paths file files filename dir folder name names id ids arn url uri endpoint host type types kind
  ttl count length len size limit min max expiry expires expiration timeout lifetime at header field label prefix suffix
  pattern regex format algorithm alg method mode backend provider source store ref version fingerprint thumbprint sock
  socket policy hint placeholder text title message error description required enabled index hash digest checksum sha
  address location region email user username env var helper command cmd hasher issuer audience mechanism org organization
  price bucket`)
/** Before `key` or `token`, these make it one that is no secret. */
const HARMLESS = set(`public pub publishable idempotency cache sort partition foreign object s3 routing site host row
  lookup react translation i18n storage page next prev continuation sync cursor cancel cancellation design color resume
  unique dedup dedupe group hash range map query project issue file item node gpg pgp recaptcha anon max min
  total input output`)
/** Before `pass`, these make it a round of work. */
const ROUND = set('first second third last next final single multi render compiler shader low high band')
const KEY_PURPOSE =
  set(`api access secret private signing sign encryption encrypt master license licence auth account client app
  application service subscription admin shared session hmac jwt webhook deploy server consumer write ingest crypto aes tls
  role unseal recovery`)

export function partsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
}

/** Its parts without their numbers, as in `PASSWORD2`. */
function wordsOf(name: string): string[] {
  return partsOf(name.replace(/(?:seed|recovery|pass)[_ -]?phrase/i, '_passphrase'))
    .map((part) => (part.length < 3 || part === 'auth0' ? part : part.replace(/(?<=[a-z])\d{1,3}$/, '')))
    .filter((part) => !/^\d+$/.test(part))
}

/** The rule for the keys of an env file and for the environment. */
export function isSecretKey(name: string): boolean {
  const parts = wordsOf(name)
  if (name === 'PWD' || parts.includes('public') || parts.includes('publishable')) return false
  return parts.some((part) => WHOLE.has(part) || (ENDING.test(part) && !NOT_AN_ENDING.has(part)))
}

export function isKeyPurpose(word: string): boolean {
  return KEY_PURPOSE.has(word.toLowerCase())
}

export function isDescriptor(name: string): boolean {
  return DESCRIPTOR.has(partsOf(name).at(-1) ?? '')
}

/** Under a `faint` name, only a value that looks random is a secret. */
export type Strength = 'password' | 'secret' | 'faint'

/** The stricter rule for a name that is met in any text. */
export function strengthOf(name: string): Strength | undefined {
  const parts = wordsOf(name)
  while (VARIANT.has(parts.at(-1) ?? '')) parts.pop()
  const last = parts.at(-1) ?? ''
  if (!PLURAL.test(last)) return strengthOfWords(name, parts)
  // Most lists of keys and tokens are a map's or a parser's.
  const strength = strengthOfWords(name, [...parts.slice(0, -1), last.slice(0, -1)])
  return strength && (strength !== 'faint' || !last.endsWith('keys')) ? 'faint' : undefined
}

function strengthOfWords(name: string, parts: readonly string[]): Strength | undefined {
  const at = parts.findLastIndex((part) => PASSWORD.test(part) || SECRET.test(part) || part.endsWith('key'))
  const word = parts[at]
  if (word === undefined || name === 'PWD' || name === 'PASS' || NOT_AN_ENDING.has(word)) return undefined
  const isLast = at === parts.length - 1
  if ((!isLast && DESCRIPTOR.has(parts.at(-1) ?? '')) || parts.includes('public')) return undefined
  if (word === 'pass' && ROUND.has(parts[at - 1] ?? '')) return undefined
  if (PASSWORD.test(word)) return isLast ? 'password' : 'faint'
  const purpose = word.endsWith('key') && word !== 'key' ? word.slice(0, -3) : parts[at - 1]
  // A table's primary key is a name or an id, and Azure's is a secret.
  if (word.endsWith('key') && purpose === 'primary') return isLast ? 'faint' : undefined
  if (/(?:key|token)$/.test(word) && HARMLESS.has(purpose ?? '')) return undefined
  if (!word.endsWith('key')) return isLast && !/^(?:auth|salt|cookie|creds|psk)$/.test(word) ? 'secret' : 'faint'
  if (KEY_PURPOSE.has(purpose ?? '')) return isLast ? 'secret' : 'faint'
  return isLast && purpose !== undefined ? 'faint' : undefined
}
