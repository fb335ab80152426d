// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to be made visible
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g

/** Spells out whatever could move a terminal's cursor, start a new line or reorder one. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0)
    return character === '\n'
      ? '\\n'
      : code > 0xff
        ? `\\u${code.toString(16).padStart(4, '0')}`
        : `\\x${code.toString(16).padStart(2, '0')}`
  })
}

/** Cuts from the middle, since both the start of a command and the end of a path matter. */
export function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text
  const letters = Array.from(text)
  return `${letters.slice(0, Math.ceil(longest * 0.6)).join('')}…${letters.slice(-Math.floor(longest * 0.4) + 1).join('')}`
}
