import picocolors from 'picocolors'
import type { Line, Tone } from '../core/text/line.ts'

/** A line for a terminal. */
export function painted(line: Line, hasColour = picocolors.isColorSupported): string {
  const { bold, dim, green, yellow, red } = picocolors.createColors(hasColour)
  const paints: Record<Tone, (text: string) => string> = {
    plain: String,
    strong: bold,
    faint: dim,
    good: green,
    warning: yellow,
    bad: red,
    alarm: (text) => bold(red(text)),
  }
  return line.map(({ text, tone }) => text && paints[tone](text)).join('')
}
