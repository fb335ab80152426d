// Subagents, as dots in a row and as a list.

import { cut, fitted, type Line, type Span, span } from '../text/line.ts'
import { formatDollars, formatTokens } from '../text/numbers.ts'
import type { Form } from './usage-row.ts'

/** These fields of what `$.agent.list()` gives. */
export interface Agent {
  readonly id: string
  readonly teammateId?: string
  readonly status: string
  readonly type: string
  readonly description: string
  readonly startTime: number
  readonly tokenCount: number
  readonly cost?: { readonly usd: number }
}

const MOST_DOTS = 8
const TYPE_COLUMNS = 16

export function isLive({ status }: Pick<Agent, 'status'>): boolean {
  return status === 'pending' || status === 'running' || status === 'waiting'
}

function hasFailed({ status }: Agent): boolean {
  return status === 'failed' || status === 'killed'
}

/** The live ones and those begun since the last prompt. The host soon forgets one that has ended. */
export function agentsShown(earlier: readonly Agent[], listed: readonly Agent[], promptMs: number): Agent[] {
  const all = new Map([...earlier.filter((agent) => !isLive(agent)), ...listed].map((agent) => [agent.id, agent]))
  return [...all.values()]
    .filter((agent) => agent.teammateId === undefined && (isLive(agent) || agent.startTime >= promptMs))
    .sort((one, other) => one.startTime - other.startTime)
}

function markOf(agent: Agent, isPulseLow = false): Span {
  if (isLive(agent)) return span('●', isPulseLow ? 'faint' : 'warning')
  return hasFailed(agent) ? span('✗', 'bad') : span('✓', 'good')
}

export function agentDots(agents: readonly Agent[], isPulseLow: boolean, { cells, detail }: Form): Line {
  if (agents.length === 0) return []
  const room = cells > 0 ? MOST_DOTS : 4
  // Those that ended well are the first to be left out.
  const byNews = [...agents.filter(hasFailed).slice(0, room / 2), ...agents.filter(isLive), ...agents]
  const shown = new Set([...new Set(byNews)].slice(0, room))
  return [
    ...(cells > 0 ? [span('agents ')] : []),
    ...agents.filter((agent) => shown.has(agent)).map((agent) => markOf(agent, isPulseLow)),
    ...(detail > 0 ? [span(` ${agents.filter((agent) => !isLive(agent)).length}/${agents.length}`)] : []),
  ]
}

export function agentLines(agents: readonly Agent[], columns: number): Line[] {
  if (agents.length === 0) return [[span('No subagent has run since the last prompt.')]]
  return agents.map((agent) => {
    const figures = [
      formatTokens(agent.tokenCount).padStart(5),
      (agent.cost ? formatDollars(agent.cost.usd) : '').padStart(7),
    ]
    const type = columns >= 80 ? [cut(span(agent.type.padEnd(TYPE_COLUMNS), 'faint'), TYPE_COLUMNS), span(' ')] : []
    const status = span(` ${agent.status.padEnd(9)} ${figures.join(' ')}  `, 'faint')
    return fitted([markOf(agent), status, ...type, span(agent.description)], columns)
  })
}
