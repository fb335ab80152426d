import { printable } from '../core/text/printable.ts'

/** JSON leaves some control characters as they are, and a terminal would obey them. */
export function jsonOf(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (letter) => printable(letter).replace('\\x', '\\u00'))
}
