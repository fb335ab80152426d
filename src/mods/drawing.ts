import type { Elements, RenderElement, TextProps } from 'claude-code'
import type { Line, Tone } from '../core/text/line.ts'

export type Kit = Pick<Elements['terminal'], 'Box' | 'Text' | 'Button'>

export interface Action {
  readonly key: string
  readonly label: string
  readonly hotkey?: string
  onPress(): Promise<unknown>
}

/** The theme's own colours can be read on its background. */
const STYLES: Record<Tone, TextProps> = {
  plain: {},
  strong: { bold: true },
  faint: { dimColor: true },
  good: { color: 'success' },
  warning: { color: 'warning' },
  bad: { color: 'error' },
  alarm: { color: 'error', bold: true },
}
const GAP = 2

function row(line: Line, { Text }: Kit): RenderElement {
  const children = line.map(({ text, tone, colour }) =>
    Text({ ...(colour ? { color: colour } : STYLES[tone]), children: text }),
  )
  return Text({ wrap: 'truncate', children })
}

export function drawn(lines: readonly Line[], kit: Kit): RenderElement {
  return kit.Box({ flexDirection: 'column', children: lines.map((line) => row(line, kit)) })
}

export function withActions(line: Line, actions: readonly Action[], kit: Kit): RenderElement {
  const buttons = actions.map((action) => kit.Button({ ...action, plain: true, dimColor: true }))
  return kit.Box({ columnGap: GAP, children: [row(line, kit), ...buttons] })
}

/** A key is drawn as `c: ` before the label. */
export function columnsOfActions(actions: readonly Action[]): number {
  return actions.reduce((sum, { label, hotkey }) => sum + GAP + label.length + (hotkey ? 3 : 0), 0)
}
