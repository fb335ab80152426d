// Turns words into text: braces, `~`, variables, substitutions, splitting and globs, in the shell's order.

import { LIMITS, pastLimit } from '../../limits.ts'
import { parentOf } from '../../paths.ts'
import { expandGlob } from '../glob.ts'
import { escapePattern, hasWildcard } from '../pattern.ts'
import { ANY, isKnown, NAME } from '../unknown.ts'
import { expandBraces } from './braces.ts'
import { expandParameter, itemsOf, NEXT_FIELD, type Piece } from './parameters.ts'
import type { Syntax } from './parse.ts'
import { siteOf } from './scope.ts'
import type { Expansion } from './substitute.ts'

interface Field {
  text: string
  /** The same text as a pattern, with what was quoted escaped. */
  pattern: string
}

/** The arguments that these words become. */
export async function expandWords(words: readonly Syntax.Word[], expansion: Expansion): Promise<string[]> {
  const args: string[] = []
  for (const word of words) {
    if (!word.parts && !word.text.includes('~')) {
      args.push(word.value)
      continue
    }
    const { state, scope } = expansion
    for (const parts of expandBraces(partsOf(word))) {
      scope.world.checkDeadline()
      for (const { text, pattern } of fieldsOf(piecesOf(parts, expansion), expansion)) {
        if (!hasWildcard(pattern) || state.options.has('noglob')) args.push(text)
        else {
          const files = scope.world.filesAt(siteOf(state, scope))
          // Setting GLOBIGNORE turns `dotglob` on. What it leaves out is not followed.
          const options = state.variables.get('GLOBIGNORE')?.[0] ? new Set(state.options).add('dotglob') : state.options
          for (const match of await expandGlob(pattern, files, options, scope.world)) args.push(match)
        }
      }
    }
    if (args.length > LIMITS.wordsPerExpansion) throw pastLimit('words in one expansion', LIMITS.wordsPerExpansion)
  }
  return args
}

/** A word where the shell neither splits nor globs, as in an assignment. */
export function expandText(word: Syntax.Word, expansion: Expansion): string {
  return joinPieces(piecesOf(partsOf(word), expansion, true), ({ text }) => text)
}

export function expandPattern(word: Syntax.Word, expansion: Expansion): string {
  return joinPieces(piecesOf(partsOf(word), expansion), patternOf)
}

export function expandHeredoc({ body, delimiter, operator }: Syntax.HereDoc, expansion: Expansion): string {
  const pieces = body.parts?.flatMap((part) => piecesOfPart(part, true, expansion))
  const plain = (): string => (delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1'))
  const text = pieces ? joinPieces(pieces, ({ text }) => text) : plain()
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
}

function joinPieces(pieces: readonly Piece[], spell: (piece: Piece) => string): string {
  checkLength(pieces)
  return pieces.map(spell).join('')
}

function checkLength(pieces: readonly Piece[]): void {
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0)
  if (length > LIMITS.valueCharacters) throw pastLimit('characters in one expansion', LIMITS.valueCharacters)
}

function partsOf(word: Syntax.Word): readonly Syntax.WordPart[] {
  return word.parts ?? [{ type: 'Literal', text: word.text, value: word.value, pos: word.pos, end: word.end }]
}

function patternOf({ text, kind }: Piece): string {
  return kind === 'quoted' ? escapePattern(text) : text
}

function piecesOf(parts: readonly Syntax.WordPart[], expansion: Expansion, isWhole = false): Piece[] {
  const pieces = parts.flatMap((part) => piecesOfPart(part, isWhole, expansion))
  const [first] = parts
  // Bash also reads `~` after the `=` of a word shaped like an assignment, as in `of=~/disk.img`.
  const tilde = first?.type === 'Literal' ? /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(first.text) : null
  if (!tilde || !pieces[0] || (parts.length > 1 && tilde[0] === first?.text)) return pieces
  const [whole, key = '', user = ''] = tilde
  return [
    { text: key + homeOf(user, expansion) + pieces[0].text.slice(whole.length), kind: 'quoted' },
    ...pieces.slice(1),
  ]
}

function homeOf(user: string, expansion: Expansion): string {
  const home = itemsOf({ '+': 'PWD', '-': 'OLDPWD' }[user] ?? 'HOME', expansion)?.[0] ?? ANY
  if (['', '+', '-'].includes(user) || home.endsWith(`/${user}`)) return home
  return user === 'root' ? '/root' : `${parentOf(home) === '/' ? '/home' : parentOf(home)}/${user}`
}

function piecesOfPart(part: Syntax.WordPart, isQuoted: boolean, expansion: Expansion): Piece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, kind: 'quoted' }]
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ text: '', kind: 'quoted' }]
      return part.parts.flatMap((inner) => piecesOfPart(inner, true, expansion))
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      return [{ text: /[$`]/.test(part.text) ? NAME : part.text, kind: 'pattern' }]
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return expandParameter(part, isQuoted, expansion, {
        pieces: (word) => piecesOf(partsOf(word), expansion, isQuoted),
        text: (word) => expandText(word, expansion),
        pattern: (word) => expandPattern(word, expansion),
      })
    case 'ArithmeticExpansion':
      return [{ text: NAME, kind: 'quoted' }]
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const output = expansion.outputs.get(part) ?? { text: ANY, merged: ANY }
      return [isQuoted ? { text: output.merged, kind: 'quoted' } : { text: output.text, kind: 'split' }]
    }
  }
}

function fieldsOf(pieces: readonly Piece[], expansion: Expansion): Field[] {
  checkLength(pieces)
  const fields: Field[] = []
  let open: Field | undefined
  const add = (piece: Piece): void => {
    if (!open) {
      open = { text: '', pattern: '' }
      fields.push(open)
    }
    open.text += piece.text
    open.pattern += patternOf(piece)
  }
  for (const piece of pieces) {
    if (piece === NEXT_FIELD) open = undefined
    else if (piece.kind !== 'split') add(piece)
    else {
      for (const [index, text] of splitFields(piece.text, expansion.state.variables.get('IFS')?.[0]).entries()) {
        if (index > 0) open = undefined
        if (text) add({ text, kind: 'pattern' })
      }
    }
  }
  return fields
}

export function splitFields(text: string, separators = ' \t\n'): string[] {
  if (!isKnown(separators)) return [ANY]
  return separators ? text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`)) : [text]
}
