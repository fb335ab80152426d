// The one file that knows which parser reads Bash.

import { forEachChild, type ParsedScript, parse } from 'unbash'
import { CannotTell, LIMITS, pastLimit } from '../../limits.ts'

export type * as Syntax from 'unbash'
export { forEachChild }

export function parseBash(source: string): ParsedScript {
  if (source.length > LIMITS.commandCharacters) throw pastLimit('characters', LIMITS.commandCharacters)
  if (source.length > LIMITS.syntaxCharacters && syntaxLength(source) > LIMITS.syntaxCharacters) {
    throw pastLimit('characters outside heredocs', LIMITS.syntaxCharacters)
  }
  return checked(parse(source), source)
}

/** The parser recovers from errors by dropping commands, so a script with any error cannot be trusted. */
export function checked(script: ParsedScript | undefined, source: string): ParsedScript {
  const error = script?.errors?.[0]
  if (!script || (error && /nest|depth/i.test(error.message))) throw pastLimit('levels of nesting', LIMITS.nesting)
  if (!error) return script
  const line = (script.source ?? source).slice(0, error.pos).split('\n').length
  throw new CannotTell(`it has a syntax error on line ${line} (${error.message})`)
}

// An estimate made before parsing, since parsing is the cost that the limit is for.
function syntaxLength(source: string): number {
  let length = 0
  let delimiter: string | undefined
  for (const line of source.split('\n')) {
    if (delimiter === undefined) {
      length += line.length + 1
      delimiter = /(?<!<)<<-?[ \t]*['"\\]?([\w.-]+)/.exec(line)?.[1]
    } else if (line.trim() === delimiter) delimiter = undefined
  }
  return length
}
