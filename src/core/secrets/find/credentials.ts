// Secrets that their place gives away: in a URL, after `Bearer`, or among a client's options.

import { type Finder, matchAt, type Scan } from './sieve.ts'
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
  'y',
)

const HINTS = [
  'Bearer',
  ' -u',
  ' --u',
  'mysql',
  'sshpass',
  'docker',
  'redis',
  'IDENTIFIED',
  'cookie',
  '"value',
  '"Secure',
]

export const placedCredentials: Finder = {
  hints: ['://', ':\\/', ...HINTS],
  lookAt: (at, scan) => (scan.text[at] === ':' ? inUrl(at, scan) : inPlace(at, scan)),
}

function inUrl(at: number, { text, spans }: Scan): number {
  const [whole, user = '', password] = matchAt(USER_INFO, text, at + 1) ?? []
  if (!whole) return at
  const end = at + whole.length
  if (password === undefined || password === 'x-oauth-basic') {
    const start = text.indexOf(user, at)
    const isToken = user.length >= 20 && /\d/.test(user) && looksRandom(user)
    if (isToken) spans.push({ start, end: start + user.length, name: 'URL token' })
  } else if (password !== user && !isPlaceholder(password) && !/^\d+[/?]|^[$%{]\w*\}?$/.test(password)) {
    spans.push({ start: end - password.length, end, name: 'URL password' })
  }
  return end
}

function inPlace(at: number, { text, spans }: Scan): number {
  const [whole, ...groups] = matchAt(PLACED, text, at) ?? []
  if (!whole) return at
  const value = groups.find((group) => group !== undefined) ?? ''
  const isToken = /^(?:Bearer|.ookie)/.test(whole)
  const mustBeRandom = isToken || /^[$\d]|^[a-z]+$/.test(value)
  if (!isPlaceholder(value) && (!mustBeRandom || looksRandom(value))) {
    const start = at + whole.lastIndexOf(value)
    spans.push({ start, end: start + value.length, name: isToken ? 'token' : 'password' })
  }
  return at + whole.length
}
