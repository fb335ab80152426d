// Turns a policy file into values, or into one error with its line and cause.

import { closest } from 'fastest-levenshtein'
import { parse, TomlError } from 'smol-toml'
import * as v from 'valibot'
import type { Price } from '../usage/price-table.ts'
import { TABLES, type Table } from './options.ts'
import { type Pattern, policySchema, tableSchema } from './schema.ts'

type Values = Readonly<Record<string, unknown>>
type Key = string | number

export type PolicyFile = {
  readonly patterns?: readonly Pattern[]
  readonly prices?: Readonly<Record<string, Price>>
} & { readonly [Name in Table]?: Values }

const KEYS: Readonly<Record<string, string>> = {
  patterns: 'id priority enabled matcher validator message examples',
  matcher: 'type pattern',
  examples: 'holds passes',
  prices: 'input output cacheRead cacheWrite5m cacheWrite1h',
}
const VALIDATOR_KEYS = 'type value command flags values validators validator'

export function parsePolicy(text: string, name: string): PolicyFile {
  let values: unknown
  try {
    values = parse(text)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const hint = text.split('\n')[error.line - 1]?.includes('\u00a0') ? ' (the line has a no-break space)' : ''
    // The rest of the parser's message quotes the file.
    throw new Error(`${name}, line ${error.line}: ${error.message.split('\n')[0]}${hint}`)
  }
  const fault = faultIn(policySchema(), values, [])
  if (fault) throw errorAt(text, name, fault.path, fault.cause)
  return values as PolicyFile
}

export function checkOptions(table: Table, values: Values): void {
  const fault = faultIn(tableSchema(TABLES[table]), values, [table])
  if (fault) throw new Error(`the mod's options: ${fault.cause}`)
}

/** The parser keeps no positions, so the line is found by following the keys through the text. */
export function errorAt(text: string, name: string, path: readonly Key[], cause: string): Error {
  let at = 0
  for (const [depth, key] of path.entries()) {
    const word =
      typeof key === 'number'
        ? String.raw`\[\[\s*patterns\s*\]\]`
        : `(?<![\\w-])${key.replace(/[^\w-]/g, '.')}["']?\\s*[=.\\]]`
    const finder = new RegExp(`^(?![ \\t]*#).*?${word}`, 'gm')
    finder.lastIndex = text.lastIndexOf('\n', at - 1) + 1
    for (let left = typeof key !== 'number' ? 1 : depth === 1 ? key + 1 : 0; left > 0 && finder.test(text); left--)
      at = finder.lastIndex
  }
  return new Error(`${name}, line ${text.slice(0, at).split('\n').length}: ${cause}`)
}

function faultIn(
  schema: v.GenericSchema,
  values: unknown,
  within: readonly Key[],
): { path: Key[]; cause: string } | undefined {
  const { issues } = v.safeParse(schema, values)
  // A misspelt key also leaves the right one missing, and says more.
  const issue = issues?.find(({ expected }) => expected === 'never') ?? issues?.[0]
  if (!issue) return undefined
  const path = [...within, ...(issue.path ?? []).map(({ key }) => key as Key)]
  const [key = 'the file', parent] = path.filter((one) => typeof one === 'string').reverse()
  if (issue.expected === 'never') return { path, cause: unknownKey(key, path[0] === 'prices' ? 'prices' : parent) }
  return { path, cause: issue.input === undefined ? `${key} is missing` : `${key} must be ${issue.message}` }
}

function unknownKey(key: string, parent: string | undefined): string {
  const tables: Readonly<Record<string, object>> = TABLES
  const table = Object.keys(tables).find((one) => one !== parent && Object.hasOwn(tables[one] ?? {}, key))
  if (table) return `${key} belongs under [${table}]`
  const top = ['schema_version', 'metadata', 'patterns', 'prices', ...Object.keys(tables)]
  const valid =
    parent === undefined
      ? top
      : parent in tables
        ? Object.keys(tables[parent] ?? {})
        : (KEYS[parent] ?? VALIDATOR_KEYS).split(' ')
  return `there is no key ${key}; the nearest is ${closest(key, valid)}`
}
