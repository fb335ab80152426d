// The policy file's shape. Its validation and its JSON Schema both come from here.

import * as v from 'valibot'
import { type Option, TABLES } from './options.ts'

export type Validator =
  | { type: 'not_contains'; value: string }
  | { type: 'flags_present'; command: string; flags: string[] }
  | { type: 'args_match_any'; command: string; values: string[] }
  | { type: 'all_of' | 'any_of'; validators: Validator[] }
  | { type: 'not'; validator: Validator }

export interface Pattern {
  id: string
  priority?: number
  enabled?: boolean
  matcher?: { type: 'regex'; pattern: string }
  validator?: Validator
  message?: string
  examples?: { holds?: string[]; passes?: string[] }
}

export function tableSchema(options: Readonly<Record<string, Option>>): v.GenericSchema {
  const schemaOf = (option: Option): v.GenericSchema => {
    if ('choices' in option)
      return v.picklist(option.choices, option.choices.map((choice) => `"${choice}"`).join(' or '))
    if ('loosens' in option) return v.union([v.string(), v.array(v.string())], 'text, or a list of texts')
    if (typeof option.default === 'boolean') return v.boolean('true or false')
    if (option.default === 0) return v.pipe(v.number('a number from 0'), v.minValue(0, 'a number from 0'))
    return v.pipe(v.number('a number above 0'), v.gtValue(0, 'a number above 0'))
  }
  const entries = Object.entries(options).map(([name, option]) => [
    name,
    v.optional(v.pipe(schemaOf(option), v.description(option.description))),
  ])
  return v.strictObject(Object.fromEntries(entries), 'a table')
}

export function policySchema(): v.GenericSchema {
  const text = v.string('text')
  const texts = v.array(text, 'a list of texts')
  const table = <Entries extends v.ObjectEntries>(entries: Entries): v.StrictObjectSchema<Entries, 'a table'> =>
    v.strictObject(entries, 'a table')
  const inner: v.GenericSchema = v.lazy(() => validator)
  const validator = v.variant(
    'type',
    [
      table({ type: v.literal('not_contains'), value: text }),
      table({ type: v.literal('flags_present'), command: text, flags: texts }),
      table({ type: v.literal('args_match_any'), command: text, values: texts }),
      table({ type: v.literal('all_of'), validators: v.array(inner, 'a list of validators') }),
      table({ type: v.literal('any_of'), validators: v.array(inner, 'a list of validators') }),
      table({ type: v.literal('not'), validator: inner }),
    ],
    'one of not_contains, flags_present, args_match_any, all_of, any_of and not',
  )
  const whole = 'a whole number from 0'
  const pattern = table({
    id: text,
    priority: v.optional(v.pipe(v.number(whole), v.integer(whole), v.minValue(0, whole))),
    enabled: v.optional(v.boolean('true or false')),
    matcher: v.optional(table({ type: v.literal('regex', '"regex"'), pattern: text })),
    validator: v.optional(validator),
    message: v.optional(text),
    examples: v.optional(table({ holds: v.optional(texts), passes: v.optional(texts) })),
  })
  const dollars = v.pipe(v.number('dollars per million tokens'), v.minValue(0, 'dollars per million tokens'))
  const ofCache = v.optional(dollars)
  const price = table({
    input: dollars,
    output: dollars,
    cacheRead: ofCache,
    cacheWrite5m: ofCache,
    cacheWrite1h: ofCache,
  })
  return table({
    schema_version: v.optional(text),
    metadata: v.optional(v.looseObject({}, 'a table')),
    patterns: v.optional(v.array(pattern, 'a list of tables, each under [[patterns]]')),
    prices: v.optional(v.record(v.string(), price, 'a table for each model')),
    ...Object.fromEntries(Object.entries(TABLES).map(([name, options]) => [name, v.optional(tableSchema(options))])),
  })
}
