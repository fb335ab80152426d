const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
}

// Each unbounded repeat multiplies the worst cost of a match by the length of the line.
const MOST_REPEATS = 2
const MOST_OPTIONALS = 4

/** Longer text is not matched against a command's regex, so that its cost stays bounded. */
export const LONGEST_MATCHED = 300

/** A POSIX regex as JavaScript's. */
export function translateRegex(source: string, isExtended: boolean): string {
  return source
    .replace(/\[:(\w+):\]/g, (whole, name) => CLASSES[name] ?? whole)
    .replace(/\[\^?\]?[^\]]*\]|\\.|[(){}|+?]|^\*|(?<=\^|\\\||\\\()\*/g, (token) => {
      if (token === '*') return '\\*'
      if (token === '\\<' || token === '\\>') return '\\b'
      if (isExtended || !/^\\?[(){}|+?]$/.test(token)) return token
      return token.length === 1 ? `\\${token}` : token.slice(1)
    })
}

/** Undefined when it cannot be translated, or could backtrack for long. */
export function regexOf(source: string, isExtended: boolean, flags = ''): RegExp | undefined {
  const translated = translateRegex(source, isExtended)
  const operators = translated.replace(/\\.|\[[^\]]*\]/g, '_')
  const isRisky =
    /\)[*+{]/.test(operators) ||
    operators.split(/[*+{]/).length - 1 > MOST_REPEATS ||
    operators.split('?').length - 1 > MOST_OPTIONALS
  if (isRisky || translated.includes('[:') || source.length > LONGEST_MATCHED) return undefined
  try {
    return new RegExp(translated, flags)
  } catch {
    return undefined
  }
}

export function escapeRegex(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
}
