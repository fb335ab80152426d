/** Splits at blanks outside double quotes, and drops the quotes. A backslash escapes nothing. */
export function splitWords(text: string, separators = ' \t'): string[] {
  // `\"`, written to escape a quote, is the root of the drive and then a quote.
  const words = text.match(new RegExp(`\\\\(?=")|(?:"[^"]*"?|[^"${separators}])+`, 'g')) ?? []
  return words.map((word) => word.replaceAll('"', ''))
}

/** The line that Windows makes of a program's arguments. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => (word === '' || /\s/.test(word) ? `"${word}"` : word)).join(' ')
}

export interface Switched {
  /** In lower case, without the slash. */
  readonly switches: readonly string[]
  readonly operands: readonly string[]
}

/** The switches of cmd's own commands are one letter each. Git Bash needs their slash doubled. */
export function splitSwitches(words: readonly string[]): Switched {
  const isSwitch = (word: string): boolean => /^(?:\/\/?(?:-?[a-z?](?::[-a-z]*)?|a-?[dhrs]))+$/i.test(word)
  return {
    switches: words.filter(isSwitch).flatMap((word) => word.toLowerCase().match(/[^/]+/g) ?? []),
    operands: words.filter((word) => !isSwitch(word)),
  }
}
