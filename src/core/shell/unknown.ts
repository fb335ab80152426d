// A word is literal or unknown. Unknown stretches are marked in place with Unicode noncharacters, so that what is
// known around them (`dist/…`) survives joining, splitting and being parsed again by a nested shell.

/** Any text at all, the empty one included. */
export const ANY = '\uffff'

/** Part of one file name: never empty, and without a slash. */
export const NAME = '\ufffe'

/** In a path: any number of folders. */
export const ANY_DEPTH = ANY + NAME + ANY

/** Text that differs on every run, such as `$$`. It names nothing on the disk yet, and equals itself within a line. */
export const FRESH = '\ufdd1'

/** Stand-ins for where a command runs, when the real folders are not looked at. */
export const UNSEEN_HOME = '/home/\ufdd2'
export const UNSEEN_CWD = '/\ufdd3/\ufdd3/\ufdd3/\ufdd3'

export const UNKNOWN_RUNS = /[\ufffe\uffff]+/g

/** Whether the text names one thing. */
export function isKnown(text: string): boolean {
  return !/[\ufffe\uffff]/.test(text)
}

/** Whether its very letters are known too, so that it can be compared and matched. */
export function isLiteral(text: string): boolean {
  return !/[\ufdd1-\ufdd3\ufffe\uffff]/.test(text)
}

/** One text that stands for each of the given ones. */
export function anyOf(texts: readonly string[]): string {
  const [first = ANY] = texts
  if (texts.every((text) => text === first)) return first
  if (texts.every((text) => /^[\d\ufffe]+$/.test(text))) return NAME
  let shared = first.length
  for (const text of texts) {
    let same = 0
    while (same < shared && text[same] === first[same]) same++
    shared = same
  }
  return first.slice(0, shared) + ANY
}

/** The text for a person to read. */
export function withoutMarks(text: string): string {
  return text
    .replaceAll(`${UNSEEN_CWD}/`, '')
    .replaceAll(UNSEEN_CWD, '.')
    .replace(/(?:\/\ufdd3)+/g, '..')
    .replaceAll(UNSEEN_HOME, '~')
    .replaceAll(NAME, '*')
    .replace(/[\ufdd1-\ufdd3\uffff]+/g, '…')
}
