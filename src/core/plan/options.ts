import type { Option } from '../policy/options.ts'

export const SHORTEST_REFRESH_SECONDS = 5

const USUAL_PLANS = [
  'plans/*/plan.md',
  'PLAN.md',
  'plan.md',
  'specs/*/tasks.md',
  'openspec/changes/*/tasks.md',
  '.kiro/specs/*/tasks.md',
  '.planning/ROADMAP.md',
  'docs/superpowers/plans/*.md',
  'TODO.md',
  'TASKS.md',
  'ROADMAP.md',
  'todo.txt',
  'TODO.org',
]

export const PLAN_OPTIONS = {
  plan: {
    title: 'Plan files',
    description:
      'Paths from the project, tried in order. A * matches anything in a name, and the newest match wins. This list replaces the one before it.',
    default: USUAL_PLANS.join(', '),
    loosens: () => false,
    isPreference: true,
  },
  refreshSeconds: {
    title: 'Seconds between reads',
    description: `How often the plan is read again for edits made outside Claude Code. Less than ${SHORTEST_REFRESH_SECONDS} counts as ${SHORTEST_REFRESH_SECONDS}.`,
    default: 15,
    isPreference: true,
  },
  band: {
    title: 'Band',
    description: 'Whether the band shows before /plan-meter switches it.',
    default: 'off',
    choices: ['on', 'off'],
    isPreference: true,
  },
} as const satisfies Record<string, Option>
