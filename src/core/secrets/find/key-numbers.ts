// A private key that is written out as its numbers: by `openssl pkey -text`, or as a JSON Web Key.

import { matchAt } from './sieve.ts'
import type { Stretch } from './span.ts'
import { looksRandom } from './values.ts'

const HEX_ROWS = String.raw`(?:\s{1,20}(?:[\da-f]{2}:){1,40}(?:[\da-f]{2}\b)?){1,80}(?:\s{1,20}[\da-f]{2}(?=\r?\n|$))?`
const OPENSSL = new RegExp(
  `priv(?:ateExponent|ate-key)?:(${HEX_ROWS}(?:\\s{1,20}(?:prime\\d|exponent\\d|coefficient):${HEX_ROWS}){0,8})`,
  'dy',
)
const JWK_TYPE = /["']kty\\?["']: ?\\?["'](?:RSA|EC|OKP|oct)\b/y
const JWK_PRIVATE = /["'](?:d|p|q|dp|dq|qi|k)\\?["']: ?\\?["']([\w-]{20,})/dg
const LONGEST_JWK = 6_000

export interface KeyNumbers {
  readonly found: readonly Stretch[]
  readonly reached: number
}

export function keyNumbersAt(text: string, at: number): KeyNumbers | undefined {
  if (matchAt(JWK_TYPE, text, at)) return jwkAround(text, at)
  const [from, end] = matchAt(OPENSSL, text, at)?.indices?.[1] ?? []
  if (from === undefined || end === undefined || end - from < 40) return undefined
  return { found: [[from + text.slice(from, end).search(/\S/), end]], reached: end }
}

function jwkAround(text: string, at: number): KeyNumbers {
  let from = at
  while (from > Math.max(0, at - LONGEST_JWK) && text[from - 1] !== '{' && text[from - 1] !== '}') from--
  const [after = ''] = text.slice(at, at + LONGEST_JWK).split('}', 1)
  const reached = at + after.length
  const found = [...text.slice(from, reached).matchAll(JWK_PRIVATE)].flatMap(
    ({ 1: number = '', indices }): Stretch[] => {
      const [start = 0, end = 0] = indices?.[1] ?? []
      return looksRandom(number) ? [[from + start, from + end]] : []
    },
  )
  return { found, reached }
}
