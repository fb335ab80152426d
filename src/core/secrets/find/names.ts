// What the name of a variable or a key says about its value.

const set = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/))

const ENDING = /(?:pass|passwd|password|pw|pwd|secret|token|key)$/
const WHOLE = set('dsn credential credentials private secrets passphrase salt pepper auth pat')
const NOT_AN_ENDING = set('bypass compass monkey hockey turkey donkey hotkey oldpwd')
const PASSWORD = /pass(?:wd|word|phrase|code)$|^(?:(?:db|smtp|mail|user|admin|root|store|key|require|ssh)?pass|pwd?)$/
const SECRET = /(?:secret|token|credentials?|apikey|authorization)$|^(?:auth|salt|pepper|dsn|cookie)$/

/** After a secret word, these make it the name of something about the secret. */
const DESCRIPTOR =
  set(`path paths file files filename dir folder name names id ids arn url uri endpoint host type types kind
  ttl count length len size limit min max expiry expires expiration timeout lifetime at header field label prefix suffix
  pattern regex format algorithm alg method mode backend provider source store ref version fingerprint thumbprint sock
  socket policy hint placeholder text title message error description required enabled index hash digest checksum sha
  address location region email user username env var helper command cmd`)
/** Before `key` or `token`, these make it one that is no secret. */
const HARMLESS =
  set(`public pub publishable idempotency cache sort partition primary foreign object s3 routing site host row
  lookup react translation i18n storage page next prev continuation sync cursor cancel cancellation design color resume
  unique dedup dedupe group hash range map query project issue file item node gpg pgp recaptcha anon`)
const KEY_PURPOSE =
  set(`api access secret private signing sign encryption encrypt master license licence auth account client app
  application service subscription admin shared session hmac jwt webhook deploy server consumer write ingest crypto aes tls`)

export function partsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
}

/** The rule for the keys of an env file and for the environment. */
export function isSecretKey(name: string): boolean {
  const parts = partsOf(name)
  if (name === 'PWD' || parts.includes('public') || parts.includes('publishable')) return false
  return parts.some((part) => WHOLE.has(part) || (ENDING.test(part) && !NOT_AN_ENDING.has(part)))
}

export function isDescriptor(name: string): boolean {
  return DESCRIPTOR.has(partsOf(name).at(-1) ?? '')
}

/** Under a `faint` name, only a value that looks random is a secret. */
export type Strength = 'password' | 'secret' | 'faint'

/** The stricter rule for a name that is met in any text. */
export function strengthOf(name: string): Strength | undefined {
  const parts = partsOf(name).filter((part) => !/^\d+$/.test(part))
  const at = parts.findLastIndex((part) => PASSWORD.test(part) || SECRET.test(part) || part.endsWith('key'))
  const word = parts[at]
  if (word === undefined || name === 'PWD' || name === 'PASS' || NOT_AN_ENDING.has(word)) return undefined
  const isLast = at === parts.length - 1
  if ((!isLast && DESCRIPTOR.has(parts.at(-1) ?? '')) || parts.includes('public')) return undefined
  if (PASSWORD.test(word)) return isLast ? 'password' : 'faint'
  const purpose = word.endsWith('key') && word !== 'key' ? word.slice(0, -3) : parts[at - 1]
  if (/(?:key|token)$/.test(word) && HARMLESS.has(purpose ?? '')) return undefined
  if (!word.endsWith('key')) return isLast && !/^(?:auth|salt|cookie)$/.test(word) ? 'secret' : 'faint'
  if (KEY_PURPOSE.has(purpose ?? '')) return isLast ? 'secret' : 'faint'
  return isLast && purpose !== undefined ? 'faint' : undefined
}
