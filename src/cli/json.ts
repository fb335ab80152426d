import { printable } from '../core/text/printable.ts'

/** JSON leaves some control characters as they are, and a terminal would obey them. */
export function jsonOf(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(/[^ -~\n]/g, (letter) => printable(letter).replace('\\x', '\\u00'))
}
