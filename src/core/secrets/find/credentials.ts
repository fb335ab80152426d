// Secrets that their place gives away: in a URL, after `Bearer`, or among a client's options.

import { type Finder, matchAt, type Scan } from './sieve.ts'
import { isPlaceholder, looksGenerated, looksRandom } from './values.ts'

const USER = /[^\s/:@"'<>`\\]{0,200}(?:@[\w.-]{1,80}(?=:))?/.source
const PASSWORD = /[^\s/"'<>`\\]{1,300}|[^\s@"'<>`\\:]{8,100}/.source
const USER_INFO = new RegExp(`(?:\\\\?/){2}(${USER})(?::(${PASSWORD}))?@(?=[\\w[$-])`, 'y')
/** Go's MySQL driver: `user:password@tcp(host)/database`. */
const GO_LOGIN = /(?:^|[\s"'`=(/])[\w.-]{1,80}:([^\s"'`]{6,200})$/
const ARGUMENT = `["']?([^\\s"']{6,200})`
const OPTIONS = '[^\\n|;&]{0,200}?'

const PLACED = new RegExp(
  [
    'Bearer +([\\w.~+/=|-]{16,4000})',
    ' (?:-u ?|--user[ =])["\']?[\\w.@-]{1,80}:([^\\s"\']{6,200})',
    `(?:mysql|mariadb)[\\w-]{0,6} ${OPTIONS}(?<= )-p${ARGUMENT}`,
    `(?:sshpass|mongo(?:sh|dump|restore|export|import)?(?= )${OPTIONS}) -p ?${ARGUMENT}`,
    `login(?<=(?:docker|podman|az|oc|cf|registry) login)${OPTIONS} -p ?${ARGUMENT}`,
    `(?:sqlcmd|mosquitto_[ps]ub)${OPTIONS} -P ?${ARGUMENT}`,
    `ldap(?:search|add|modify|delete|whoami)${OPTIONS} -w ${ARGUMENT}`,
    `redis-cli${OPTIONS} -a ${ARGUMENT}`,
    `echo (?:-n )?${ARGUMENT}["']? \\| ${OPTIONS}--(?:password-stdin|with-token)`,
    '(?::thin:|sqlplus (?:-\\w )?)\\w{1,40}/([^\\s"\'@]{6,200})@',
    "IDENTIFIED (?:WITH \\w{1,40} )?BY '([^'\\n]{6,200})'",
    '[Cc]ookie: [^\\n]{0,400}?(?:[Ss]ess[\\w.-]{0,20}|SESS\\w{0,20}|sid)=([\\w.%+/=:-]{16,4000})',
    '"value": "([^"\\n]{8,4000})",\\s{1,40}(?:"type": "string",\\s{1,40})?"sensitive": true',
    '"sensitive": ?true,\\s{0,40}"type": ?"string",\\s{0,40}"value": ?"([^"\\n]{8,4000})"',
    '"permissions": ?"F(?:ULL|ull)",\\s{0,40}"value": ?"([^"\\n]{8,4000})"',
    '"SecureString",\\s{1,40}"Value": "([^"\\n]{8,4000})"',
  ].join('|'),
  'y',
)

const PROGRAMS = 'mysql mariadb sshpass mongo login sqlcmd sqlplus mosquitto ldap redis echo'.split(' ')
const FIELDS = ['"value', '"sensitive', '"permissions', '"Secure']

export const placedCredentials: Finder = {
  hints: ['://', ':\\/', ':thin', '@tcp', 'Bearer', ' -u', ' --u', 'IDENTIFIED', 'cookie', ...PROGRAMS, ...FIELDS],
  lookAt(at, scan) {
    if (scan.text[at] === '@') return inGoLogin(at, scan)
    return scan.text[at] === ':' && scan.text[at + 1] !== 't' ? inUrl(at, scan) : inPlace(at, scan)
  },
}

function isStandIn(password: string): boolean {
  return isPlaceholder(password) || (/^[$%{]\w*\}?$/.test(password) && !looksGenerated(password))
}

/** What follows a host's colon may also be a port and a path. */
function isPath(password: string): boolean {
  return /^\d+[/?]/.test(password) || (password.includes('/') && password.length < 16 && !looksRandom(password))
}

function inGoLogin(at: number, { text, spans }: Scan): number {
  if (!text.startsWith('@tcp(', at)) return at
  const password = GO_LOGIN.exec(text.slice(Math.max(0, at - 200), at).replace(/^.*(?:\/\/|\s)/s, ''))?.[1]
  if (password && !isStandIn(password) && !/%[sv]/.test(password))
    spans.push({ start: at - password.length, end: at, name: 'URL password' })
  return at
}

function inUrl(at: number, { text, spans }: Scan): number {
  const [whole, user = '', password] = matchAt(USER_INFO, text, at + 1) ?? []
  if (!whole) return at
  const end = at + whole.length
  if (password === undefined || password === 'x-oauth-basic') {
    const start = text.indexOf(user, at)
    const isToken = user.length >= 20 && /\d/.test(user) && looksRandom(user)
    if (isToken) spans.push({ start, end: start + user.length, name: 'URL token' })
  } else if (password !== user && !isStandIn(password) && !isPath(password)) {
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
