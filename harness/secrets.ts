// Made-up secrets. They are drawn at run time, so that none stands in the repository.

import { createHash } from 'node:crypto'

const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'

/** The same seed gives the same letters. */
export function drawn(seed: string, length = 28, letters = ALPHANUMERIC): string {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest()
  const text = Array.from(bytes, (byte) => letters[byte % letters.length]).join('')
  return letters === ALPHANUMERIC ? `${text.slice(0, -3)}7qK` : text
}

export function keyLines(seed: string, count = 25): string[] {
  return Array.from({ length: count }, (_, at) => drawn(`${seed}${at}`, 64, `${ALPHANUMERIC}+/`))
}

export function armoured(label: string, lines: readonly string[]): string {
  return `-----BEGIN ${label}-----\n${lines.join('\n')}\n-----END ${label}-----\n`
}

export function privateKey(seed: string): string {
  return armoured('RSA PRIVATE KEY', keyLines(seed))
}

/** The first eight letters in a row of a secret that a text still has. */
export function residue(secret: string, text: string): string | undefined {
  return Array.from({ length: Math.max(1, secret.length - 7) }, (_, at) => secret.slice(at, at + 8)).find((run) =>
    text.includes(run),
  )
}
