// The one file that knows which parser reads Bash.

import { type Command, forEachChild, type ParsedScript, parse } from 'unbash'
import { CannotTell, LIMITS, pastLimit } from '../../limits.ts'

export type * as Syntax from 'unbash'
export { forEachChild }

export function parseBash(source: string): ParsedScript {
  if (source.length > LIMITS.commandCharacters) throw pastLimit('characters', LIMITS.commandCharacters)
  if (source.length > LIMITS.syntaxCharacters && syntaxLength(source) > LIMITS.syntaxCharacters) {
    throw pastLimit('characters of shell syntax', LIMITS.syntaxCharacters)
  }
  return checked(parse(source), source)
}

/** The parser recovers from errors by dropping commands, so a script with any error cannot be trusted. */
export function checked(script: ParsedScript | undefined, source: string): ParsedScript {
  const error = script?.errors?.[0]
  if (!script || (error && /nest|depth/i.test(error.message))) throw pastLimit('levels of nesting', LIMITS.nesting)
  if (!error) return script
  throw syntaxError(script.source ?? source, error.pos, error.message)
}

/** The one error that the parser lets through: it skips the `(` of `name ( word`. */
export function checkCommand({ name }: Command, source: string): void {
  const after = /[ \t]*\(/y
  after.lastIndex = name?.end ?? source.length
  if (after.test(source)) throw syntaxError(source, after.lastIndex, "unexpected token '('")
}

function syntaxError(source: string, at: number, message: string): CannotTell {
  return new CannotTell(`it has a syntax error on line ${source.slice(0, at).split('\n').length} (${message})`)
}

// An estimate made before parsing, since parsing is the cost that the limit is for.
function syntaxLength(source: string): number {
  const opening = /(?<!<)<<-?[ \t]*['"\\]?([\w.-]+).*/g
  const expansionsIn = (text: string): string => '$$'.repeat(text.split('$').length - 1)
  let outside = ''
  let from = 0
  for (let found = opening.exec(source); found; found = opening.exec(source)) {
    outside += source.slice(from, opening.lastIndex)
    const closing = new RegExp(`\\n\\t*${found[1]}$`, 'gm')
    closing.lastIndex = opening.lastIndex
    from = closing.test(source) ? closing.lastIndex : source.length
    if (!/^<<-?\s*['"\\]/.test(found[0])) outside += expansionsIn(source.slice(opening.lastIndex, from))
    opening.lastIndex = from
  }
  const inQuotes = (quoted: string): string =>
    quoted[0] === "'" ? '' : /\$\(|`/.test(quoted) ? quoted : expansionsIn(quoted)
  return (outside + source.slice(from)).replace(/\\./g, '_').replace(/'[^']*'|"[^"]*"/g, inQuotes).length
}
