// The user's own rules: a regular expression over one command, and conditions on its words.

import { RE2JS } from 're2js'
import { messageOf } from '../errors.ts'
import type { Pattern, Validator } from './schema.ts'

export interface CompiledPattern extends Pattern {
  readonly message: string
  matches(segment: string): boolean
}

/** Rust's engine, for which such files were first written, reads these in a way that RE2 does not. */
const UNLIKE = /\[[^\]]*(?:&&|[^[\]-]--[^\]]|~~)[^\]]*\]|\\[<>]|\\b\{/

/** Throws the cause if the expression cannot be honoured. */
export function compile(pattern: Pattern, source: string, message: string): CompiledPattern {
  const plain = source.replace(/\\[^<>b]/g, '_')
  if (/\(\?<?[=!]/.test(plain))
    throw new Error('look-around cannot be matched in linear time; use a not_contains validator')
  if (UNLIKE.test(plain)) throw new Error('class operations and \\<, \\> and \\b{…} are not supported; use \\b')
  let regex: RE2JS
  try {
    regex = RE2JS.compile(source)
  } catch (error) {
    throw new Error(messageOf(error).replace('error parsing regexp: ', ''))
  }
  const { validator } = pattern
  return { ...pattern, message, matches: (segment) => regex.test(segment) && (!validator || holds(validator, segment)) }
}

function holds(validator: Validator, segment: string): boolean {
  switch (validator.type) {
    case 'not_contains':
      return !segment.includes(validator.value)
    case 'flags_present': {
      const flags = wordsAfter(validator.command, segment)
        ?.filter((word) => /^-[^-]/.test(word))
        .join('')
      return flags !== undefined && [...validator.flags.join('')].every((letter) => flags.includes(letter))
    }
    case 'args_match_any': {
      const isListed = (word: string): boolean =>
        [word, word.replace(/(?<!\/)\/+$/, '')].some((one) => validator.values.includes(one))
      return wordsAfter(validator.command, segment)?.some((word) => word[0] !== '-' && isListed(word)) ?? false
    }
    case 'all_of':
      return validator.validators.every((one) => holds(one, segment))
    case 'any_of':
      return validator.validators.some((one) => holds(one, segment))
    case 'not':
      return !holds(validator.validator, segment)
  }
}

function wordsAfter(command: string, segment: string): string[] | undefined {
  const words = segment.split(/\s+/)
  return words.includes(command) ? words.slice(words.indexOf(command) + 1) : undefined
}
