import type { Elements, RenderElement, TextProps } from 'claude-code'
import type { Line, Tone } from '../core/text/line.ts'

const STYLES: Record<Tone, TextProps> = {
  plain: {},
  strong: { bold: true },
  faint: { dimColor: true },
  good: { color: 'green' },
  warning: { color: 'yellow' },
  bad: { color: 'red' },
  alarm: { color: 'red', bold: true },
}

export function drawn(
  lines: readonly Line[],
  { Box, Text }: Pick<Elements['terminal'], 'Box' | 'Text'>,
): RenderElement {
  const rows = lines.map((line) =>
    Text({ wrap: 'truncate', children: line.map(({ text, tone }) => Text({ ...STYLES[tone], children: text })) }),
  )
  return Box({ flexDirection: 'column', children: rows })
}
