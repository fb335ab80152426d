import type { Option } from '../policy/options.ts'

export const BUDGET_OPTIONS = {
  maxCostUsd: {
    title: 'Cost limit (USD)',
    description: 'Ask before a conversation, with its subagents, goes on past this cost. 0 is no limit.',
    default: 0,
    isCeiling: true,
  },
  maxWindowPercent: {
    title: 'Share of a plan window (%)',
    description: 'Ask before going on once this much of the 5-hour, 7-day or spend limit is used. 0 is no limit.',
    default: 0,
    isCeiling: true,
  },
  maxTotalAgents: {
    title: 'Subagents in all',
    description: 'Ask before a conversation starts more subagents than this, at any depth. 0 is no limit.',
    default: 0,
    isCeiling: true,
  },
} as const satisfies Record<string, Option>

export const CONTEXT_OPTIONS = {
  band: {
    title: 'Show the band',
    description: 'Whether the band shows before you switch it with /context-meter.',
    default: 'off',
    choices: ['on', 'off'],
    isPreference: true,
  },
  cacheTtl: {
    title: 'Cache lifetime',
    description: 'With auto, the lifetime that Claude Code reports.',
    default: 'auto',
    choices: ['auto', '5m', '1h'],
    isPreference: true,
  },
  breakdown: {
    title: 'How categories are counted',
    description: 'With summary they are estimated locally. With full, Claude Code asks the API after each turn.',
    default: 'summary',
    choices: ['summary', 'full'],
  },
} as const satisfies Record<string, Option>
