// Draws a conversation: the size of its context, a lane for each kind of call, and where points were lost.

import { drawing, ends, legend, SIDE } from '../history/page/charts.ts'
import { html, type Markup, type Part } from '../history/page/markup.ts'
import { oneLine, shownTime } from '../history/wording.ts'
import { formatTokens } from '../text/numbers.ts'
import { localTime, MINUTE_MS } from '../text/time.ts'
import type { Score } from './score.ts'
import { LANES } from './timeline.ts'
import { pointsInWords } from './view.ts'

const LONGEST_PAUSE_MS = 2 * MINUTE_MS

export function timelineChart({ timeline: { moments, context }, findings, started_at, ended_at }: Score): Markup {
  const lost = findings.flatMap((finding) =>
    finding.timestamp ? { ...finding, atMs: Date.parse(finding.timestamp) } : [],
  )
  const xOf = scaleOf([...[...moments, ...lost].map(({ atMs }) => atMs), ...context.map(([atMs]) => atMs)])
  const tick = (atMs: number, colour: string, tip: string): Markup =>
    html`<path class="${colour}" d="M${xOf(atMs)} 12V88" stroke="currentColor" stroke-width="${colour === 'plain' ? 2 : 4}" vector-effect="non-scaling-stroke"><title>${localTime(atMs)} ${tip}</title></path>`
  const lane = (name: string, ticks: readonly Markup[]): Part =>
    ticks.length > 0 ? html`<div class="axis number">${name}</div><div class="lane">${drawing(name, ticks)}</div>` : ''
  const lanes = LANES.map((name) =>
    lane(
      name,
      moments
        .filter((moment) => moment.lane === name)
        .map(({ atMs, state, label }) =>
          tick(atMs, state, `${oneLine(label)}${state === 'plain' ? '' : ` (${state})`}`),
        ),
    ),
  )
  const losses = lost.map(({ atMs, points, what }) => tick(atMs, 's3', `${pointsInWords(points)} ${what}`))

  const most = context.reduce((highest, [, tokens]) => Math.max(highest, tokens), 1)
  const steps = context.map(([atMs, tokens]) => html`H${xOf(atMs)}V${SIDE - (tokens / most) * SIDE}`)
  const area = html`<path class="s0" opacity=".35" d="M0 ${SIDE}${steps}H${SIDE}V${SIDE}z"/>`
  return html`<div class="chart"><div class="scale low axis"><span>${formatTokens(most)}</span><span>Context</span><span></span></div><div class="plot low">${drawing('Context', area)}</div>${lanes}${lane('Points lost', losses)}${ends(shownTime(started_at), shownTime(ended_at))}</div>${legend(
    [...['passed', 'failed', 'refused'].map((state) => [state, state] as const), ['point lost', 's3']],
  )}`
}

/** A night's pause would otherwise squeeze all the work into the two ends. */
function scaleOf(times: readonly number[]): (atMs: number) => number {
  const places = new Map<number, number>()
  let [reached, lastMs] = [0, Infinity]
  for (const atMs of times.toSorted((one, other) => one - other)) {
    reached += Math.max(0, Math.min(LONGEST_PAUSE_MS, atMs - lastMs))
    places.set(atMs, reached)
    lastMs = atMs
  }
  return (atMs) => ((places.get(atMs) ?? 0) / (reached || 1)) * SIDE
}
