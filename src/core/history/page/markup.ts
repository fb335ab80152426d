// HTML in which text from outside can only ever be text.

import { printable } from '../../text/printable.ts'

export class Markup {
  constructor(readonly source: string) {}
}

export type Part = Markup | string | number | readonly Part[]

/** Whatever is put in is escaped, unless it is markup itself. */
export function html(pieces: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(pieces.reduce((source, piece, at) => source + sourceOf(parts[at - 1] ?? '') + piece))
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source
  if (typeof part === 'number') return String(Math.round(part * 100) / 100)
  if (typeof part !== 'string') return part.map(sourceOf).join('')
  return printable(part).replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`)
}
