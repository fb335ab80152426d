// The frame of a report's page. It has no script, and its policy lets it load nothing.

import { html, Markup, type Part } from './markup.ts'

const STYLE = `
:root { color-scheme: light dark; --back: #f6f7f9; --card: #fff; --ink: #1b2230; --faint: #5c6677; --rule: #dfe3ea;
  --good: #17803d; --warning: #a86200; --bad: #c62828; --plain: #7d8aa0;
  --s0: #2563c9; --s1: #e08a1e; --s2: #1a9a86; --s3: #9b59c4; --s4: #d2577f; --s5: #8b95a7 }
@media (prefers-color-scheme: dark) { :root { --back: #11151c; --card: #1a202b; --ink: #e6e9ef; --faint: #9ba6b8;
  --rule: #2e3747; --good: #52c77e; --warning: #eab14e; --bad: #f47a72; --s0: #5e9bf5; --s2: #35bda8; --s3: #b785dc } }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 1040px; padding: 24px 16px; background: var(--back); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 24px } h2 { margin: 0 0 8px; font-size: 17px } h3 { margin: 18px 0 6px; font-size: 15px }
h1, h2, p, li, code { overflow-wrap: anywhere } p { margin: 4px 0 } a { color: var(--s0) }
code { font: 13px ui-monospace, monospace }
section, .tile { margin-top: 14px; padding: 14px 16px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card) }
.tiles, .pair { display: grid; gap: 0 14px; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)) }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)) } .pair > * { min-width: 0 }
.tile b { display: block; font-size: 24px }
.faint, th, .legend, .axis { color: var(--faint) } .legend, .axis, th { font-size: 13px; font-weight: 400 }
.good, .passed { color: var(--good) } .warning, .refused { color: var(--warning) } .bad, .failed { color: var(--bad) }
.plain { color: var(--plain) }
.s0 { color: var(--s0) } .s1 { color: var(--s1) } .s2 { color: var(--s2) } .s3 { color: var(--s3) }
.s4 { color: var(--s4) } .s5 { color: var(--s5) }
.scroll { overflow-x: auto } table { width: 100%; border-collapse: collapse }
th, td { padding: 5px 12px 5px 0; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap }
.number { text-align: right } tfoot td { border: 0; font-weight: 600 }
svg { display: block; width: 100%; height: 100%; fill: currentColor; overflow: visible }
.meter { min-width: 48px; height: 8px; background: var(--rule) } .meter div { height: 100%; background: currentColor }
.chart { display: grid; grid-template-columns: 76px minmax(0, 1fr); gap: 3px 8px; margin-top: 12px }
.scale { display: flex; flex-direction: column; justify-content: space-between; margin: -9px 0; text-align: right }
.plot { height: 160px; border-top: 1px dashed var(--rule); border-bottom: 1px solid var(--faint) }
.plot.low { height: 64px; margin-bottom: 8px } .plot.low, .scale.low { margin-top: 0 } .scale.low { margin-bottom: 0 }
.lane { height: 18px; border-bottom: 1px solid var(--rule) } .strip { width: 180px; height: 26px }
.ends { grid-column: 2; display: flex; justify-content: space-between; gap: 12px }
.legend { display: flex; flex-wrap: wrap; gap: 0 14px; margin-top: 8px }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; background: currentColor }
ul { margin: 4px 0 12px; padding-left: 20px } li { margin: 4px 0 }
`

export function page(title: string, about: string, body: Part): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
<h1>${title}</h1>
<p class="faint">${about}</p>
${body}
</html>
`.source
}

export function section(title: Part, body: Part): Markup {
  return html`<section><h2>${title}</h2>${body}</section>\n`
}

export function tiles(figures: Readonly<Record<string, string>>): Markup {
  const each = Object.entries(figures).map(
    ([name, figure]) => html`<div class="tile"><span class="faint">${name}</span><b>${figure}</b></div>`,
  )
  return html`<div class="tiles">${each}</div>`
}

export interface Heading {
  readonly title: string
  readonly isNumber?: boolean
}

export function grid(
  headings: readonly Heading[],
  rows: readonly (readonly Part[])[],
  total?: readonly Part[],
): Markup {
  const classOf = (at: number): Part => (headings[at]?.isNumber ? html` class="number"` : '')
  const rowOf = (cells: readonly Part[]): Markup =>
    html`<tr>${cells.map((cell, at) => html`<td${classOf(at)}>${cell}</td>`)}</tr>\n`
  const head = headings.map(({ title }, at) => html`<th${classOf(at)}>${title}</th>`)
  const foot = total ? html`<tfoot>${rowOf(total)}</tfoot>` : ''
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${rows.map(rowOf)}</tbody>${foot}</table></div>`
}
