// The secrets that a protected file holds.

import { baseName } from '../../paths.ts'
import type { KeyNames } from '../find/named-values.ts'
import { isDescriptor, isSecretKey } from '../find/names.ts'
import { isLocation, isPlaceholder, looksRandom } from '../find/values.ts'
import { Redactor } from '../redactor.ts'
import { parseEnvFile, plainText } from './env-file.ts'
import type { FileClass } from './file-names.ts'
import { type Secret, secretsOfVariable } from './variables.ts'

export interface Contents {
  readonly secrets: readonly Secret[]
  /** What loading it would set. */
  readonly variables: ReadonlyMap<string, string>
  readonly badLines: readonly number[]
}

/** Formats that put a password in a fixed place, without a name that marks it. */
const PLACES: readonly [file: RegExp, value: RegExp][] = [
  [/netrc$|authinfo$/, /\b(?:password|account)\s+"?([^\s"]+)/g],
  [/pgpass(?:\.conf)?$/, /^(?!#)(?:(?:\\.|[^\\:\n])*:){4}(.+)$/gm],
]
const PAIR = /([\w.-]{1,80})["']?[ \t]{0,20}[:=][ \t]{0,20}["']?([^\s"',]{8,400})/g

export function contentsOf(path: string, saved: string, kind: FileClass, keys: KeyNames): Contents {
  if (kind === 'env' || /\.envrc(?:\.\w+)?$/.test(path)) {
    const { badLines, ...rest } = contentsOfEnvFile(saved, keys)
    // A script has other lines by right.
    return { ...rest, badLines: kind === 'env' ? badLines : [] }
  }
  const text = plainText(saved)
  const file = baseName(path)
  const found = new Redactor(undefined, keys)
    .find(text)
    .map(({ name, start, end }) => ({ name, value: text.slice(start, end) }))
  const placed = PLACES.flatMap(([pattern, place]) => (pattern.test(file) ? [...text.matchAll(place)] : []))
    .map(([, value = '']) => value)
    .filter((value) => !isPlaceholder(value))
  const alone =
    /^\S{8,400}$/.test(text.trim()) && !/^[\w./:-]+=[^=]|^[[{]/.test(text) && looksRandom(text) ? [text.trim()] : []
  // In a file that is there for secrets, they need no telling names.
  const pairs = kind === 'credentials' && !file.includes('.tfstate') ? [...text.matchAll(PAIR)] : []
  const drawn = pairs.flatMap(([, name = '', value = '']) =>
    isDescriptor(name) || keys.identifiers.has(name) || isLocation(value) || isPlaceholder(value) || !looksRandom(value)
      ? []
      : { name, value },
  )
  const secrets = [...found, ...[...placed, ...alone].map((value) => ({ name: file, value })), ...drawn]
  return { secrets, variables: new Map(), badLines: [] }
}

function contentsOfEnvFile(saved: string, keys: KeyNames): Contents {
  const { entries, badLines } = parseEnvFile(saved)
  // A password that is also the name of the user or the database would hide those too.
  const settings = new Set(
    entries.flatMap(({ name, readings }) => (isSecretKey(name) || keys.secret.has(name) ? [] : readings)),
  )
  const named = entries
    .flatMap(({ name, readings }) => readings.flatMap((value) => secretsOfVariable(name, value, keys, true)))
    .filter(({ value }) => !settings.has(value) || looksRandom(value))
  const stray = badLines.flatMap(({ number, text }) =>
    text
      .split(/[\s"'=]+/)
      .filter((word) => word.length >= 12 && /\d/.test(word) && looksRandom(word) && !isLocation(word))
      .map((value) => ({ name: `line ${number}`, value })),
  )
  return {
    secrets: [...named, ...stray],
    variables: new Map(
      entries.flatMap(({ name, readings, isCommentedOut }) => (isCommentedOut ? [] : [[name, readings[0] ?? '']])),
    ),
    badLines: badLines.map(({ number }) => number),
  }
}

/** Whether printing all of the file would show a secret. Without `text`, its name decides. */
export function isSecretFile(kind: FileClass, text: string | undefined, secrets: readonly Secret[]): boolean {
  if (text === undefined) return kind !== 'unlikely'
  if (secrets.length > 0 || text.trim() === '') return secrets.length > 0
  const isBinary = text.includes('\ufffd')
  if (kind === 'unlikely' || kind === 'likely') return kind === 'likely' && isBinary
  // A chart's template, or values that are kept encrypted.
  return kind === 'env' || isBinary || !/\{\{|ENC\[|\$ANSIBLE_VAULT|kind: (?:Sealed|External)Secret/.test(text)
}
