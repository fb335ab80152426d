// Which part of a variable's value, if any, is a secret.

import type { KeyNames } from '../find/named-values.ts'
import { isDescriptor, isSecretKey, partsOf, strengthOf } from '../find/names.ts'
import { unescaped } from '../find/spellings.ts'
import {
  isCompoundName,
  isHashOrUuid,
  isLocation,
  isPathOrUrl,
  isPlaceholder,
  isWord,
  looksGenerated,
  looksRandom,
} from '../find/values.ts'
import { SHORTEST_SECRET } from '../find/vault.ts'
import { Redactor } from '../redactor.ts'

export interface Secret {
  readonly name: string
  readonly value: string
}

const PUBLIC = /public|publishable|(?:^|_)anon(?:_|$)/i
/** What a service calls a price, an organization or an account. */
const OBJECT_ID =
  /^(?:(?:price|prod|plan|org|proj|prj|team|acct|cus|sub|user|asst|vs|file|app|bpc|txr|shr)[_-]|[A-Z]{2}[\da-f]{32}$)/
const LOGIN_WITHOUT_SCHEME = /^[\w.-]{1,80}:(?!\/\/)(\S{8,200})@[\w.-]{1,200}(?::\d|\/|$)/
const MAY_HOLD_ONE = /:\/\/|[=:].{8}|[\w+/.-]{20}/

/** In an env file, a long random value is a secret under any name. The environment has many that are not. */
export function secretsOfVariable(name: string, value: string, keys: KeyNames, isInFile: boolean): Secret[] {
  if (value.length < SHORTEST_SECRET || keys.identifiers.has(name)) return []
  const isWhole = keys.secret.has(name) || ((isInFile || isSecretKey(name)) && isWholeSecret(name, value))
  const values = isWhole ? [value, ...linesOf(value)] : partsIn(name, value)
  return values.filter(({ length }) => length >= SHORTEST_SECRET).map((part) => ({ name, value: part }))
}

/** For a variable whose value cannot be seen. */
export function isSecretByName(name: string, keys: KeyNames): boolean {
  if (keys.secret.has(name) || keys.identifiers.has(name)) return keys.secret.has(name)
  return isSecretKey(name) && strengthOf(name) !== undefined && !isDescriptor(name)
}

function isWholeSecret(name: string, value: string): boolean {
  const strength = strengthOf(name)
  // A password may look like anything, but not like a path from the root or a URL.
  if (strength === 'password' && !/^[/~.$]|:\/\//.test(value) && looksRandom(value)) return true
  const isPlace = strength === 'password' ? isPathOrUrl(value) : isLocation(value)
  if (isPlace || isPlaceholder(value) || /^(?:pk_|ssh-|\$\()/.test(value)) return false
  if (!isSecretKey(name)) {
    const isPublic = isDescriptor(name) || PUBLIC.test(name) || OBJECT_ID.test(value)
    return !isPublic && /^[\w+/=-]{24,}$/.test(value) && looksGenerated(value)
  }
  if (strength === 'password') return true
  const isKey = strength === 'secret' || (strength === 'faint' && partsOf(name).at(-1) === 'key') || /^key$/i.test(name)
  // Other names are as likely to be those of a setting.
  if (!isKey) return looksRandom(value) && !isCompoundName(value) && !(/^\d+$/.test(value) && strength === undefined)
  return looksRandom(value) || !(isWord(value) || /^\d+[a-z]{0,3}$/.test(value))
}

function linesOf(value: string): string[] {
  const lines = value.split(/\n|\\n/)
  if (lines.length > 1)
    return lines.map((line) => line.trim()).filter((line) => !/^-----/.test(line) && looksRandom(line))
  // A list of keys, as during a rotation.
  const items = value.split(/[,;] ?/)
  if (items.length === 1) return []
  return items.every((item) => item.length >= 16) ? items : items.filter(looksGenerated)
}

/** A URL's password, a token among other text, or the random end of a secret URL. */
function partsIn(name: string, value: string): string[] {
  if (!MAY_HOLD_ONE.test(value) || PUBLIC.test(name) || /^[/~]/.test(value)) return []
  const found = new Redactor().find(value).map(({ start, end }) => value.slice(start, end))
  const isSecretUrl =
    /^(?:http|ws)s?:\/\//.test(value) &&
    (/hook|(?:^|_)rpc(?:_|$)/i.test(name) || (isSecretKey(name) && !isDescriptor(name)))
  const segments = isSecretUrl ? value.split(/[/?=&]/).slice(3) : []
  const drawn = segments.filter((part) => part.length >= 16 && (looksRandom(part) || isHashOrUuid(part)))
  const login = LOGIN_WITHOUT_SCHEME.exec(value)?.slice(1).filter(looksGenerated) ?? []
  return [...found, ...drawn, ...login].flatMap((part) => (part.includes('%') ? [part, unescaped(part).text] : part))
}
