// Which part of a variable's value, if any, is a secret.

import type { KeyNames } from '../find/named-values.ts'
import { isDescriptor, isSecretKey, partsOf, strengthOf } from '../find/names.ts'
import { unescaped } from '../find/spellings.ts'
import { isHashOrUuid, isLocation, isPlaceholder, isWord, looksRandom } from '../find/values.ts'
import { SHORTEST_SECRET } from '../find/vault.ts'
import { Redactor } from '../redactor.ts'

export interface Secret {
  readonly name: string
  readonly value: string
}

const PUBLIC = /public|publishable|(?:^|_)anon(?:_|$)/i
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
  if (isPlaceholder(value) || isLocation(value) || /^(?:pk_|ssh-|\$\()/.test(value)) return false
  if (!isSecretKey(name)) {
    const isDrawn = /^[\w+/=-]{24,}$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d/.test(value)
    return isDrawn && !isDescriptor(name) && !PUBLIC.test(name) && looksRandom(value)
  }
  if (strength === 'password' || looksRandom(value)) return !/^\d+$/.test(value) || !isDescriptor(name)
  if (isWord(value) || /^\d+[a-z]{0,3}$/.test(value)) return false
  return strength === 'secret' || /^(?:id|name|key|private|dsn)$/.test(partsOf(name).at(-1) ?? '')
}

function linesOf(value: string): string[] {
  const lines = value.split(/\n|\\n/)
  if (lines.length > 1)
    return lines.map((line) => line.trim()).filter((line) => !/^-----/.test(line) && looksRandom(line))
  // A list of keys, as during a rotation.
  const items = value.split(/[,;] ?/)
  return items.length > 1 && items.every((item) => item.length >= 16) ? items : []
}

/** A URL's password, a token among other text, or the random end of a secret URL. */
function partsIn(name: string, value: string): string[] {
  if (!MAY_HOLD_ONE.test(value) || PUBLIC.test(name) || /^[/~]/.test(value)) return []
  const found = new Redactor().find(value).map(({ start, end }) => value.slice(start, end))
  const isSecretUrl = /^https?:\/\//.test(value) && (/hook/i.test(name) || (isSecretKey(name) && !isDescriptor(name)))
  const segments = isSecretUrl ? value.split(/[/?=&]/).slice(3) : []
  const drawn = segments.filter((part) => part.length >= 16 && (looksRandom(part) || isHashOrUuid(part)))
  return [...found, ...drawn].flatMap((part) => (part.includes('%') ? [part, unescaped(part).text] : part))
}
