// Charts as SVG that stretches to any width. Their words are HTML beside it, so they keep their size.

import { html, type Markup, type Part } from './markup.ts'

/** Each drawing is this many units wide and high. */
export const SIDE = 100

const FEWEST_SLOTS = 8
const BAR_SHARE = 0.78

export interface Bar {
  readonly label: string
  /** From the bottom up. A colour is one of the page's classes. */
  readonly parts: readonly { readonly value: number; readonly colour: string; readonly name?: string }[]
}

export function drawing(description: string, shapes: Part): Markup {
  return html`<svg viewBox="0 0 ${SIDE} ${SIDE}" preserveAspectRatio="none" role="img" aria-label="${description}">${shapes}</svg>`
}

export function barChart(name: string, bars: readonly Bar[], format: (value: number) => string, top?: number): Markup {
  const heightOf = ({ parts }: Bar): number => parts.reduce((sum, { value }) => sum + value, 0)
  const most = top ?? (bars.reduce((highest, bar) => Math.max(highest, heightOf(bar)), 0) || 1)
  const slot = SIDE / Math.max(1, bars.length)
  const width = Math.min(slot, SIDE / FEWEST_SLOTS) * BAR_SHARE
  const shapes = bars.flatMap(({ label, parts }, at) => {
    let y = SIDE
    return parts.map(({ value, colour, name: part }) => {
      const height = (value / most) * SIDE
      y -= height
      const tip = `${label}${part ? `, ${part}` : ''}: ${format(value)}`
      return html`<rect class="${colour}" x="${(at + 0.5) * slot - width / 2}" y="${y}" width="${width}" height="${height}"><title>${tip}</title></rect>`
    })
  })
  const scale = [most, most / 2, 0].map((value) => html`<span>${format(value)}</span>`)
  return html`<div class="chart"><div class="scale axis">${scale}</div><div class="plot">${drawing(name, shapes)}</div>${ends(
    bars[0]?.label ?? '',
    bars.length > 1 ? (bars.at(-1)?.label ?? '') : '',
  )}</div>`
}

export function ends(first: string, last: string): Markup {
  const style = last === '' ? html` style="justify-content: center"` : ''
  return html`<div class="ends axis"${style}><span>${first}</span><span>${last}</span></div>`
}

export function legend(entries: readonly (readonly [name: string, colour: string])[]): Markup {
  return html`<div class="legend">${entries.map(([name, colour]) => html`<span><i class="${colour}"></i>${name}</span>`)}</div>`
}

export function meter(share: number, colour: string): Markup {
  return html`<div class="meter ${colour}"><div style="width: ${share * 100}%"></div></div>`
}
