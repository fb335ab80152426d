// Turns lapses into scores. Every point below 100 belongs to exactly one lapse.

import { isoTime } from '../history/events.ts'
import { cacheReuse } from './cache.ts'
import { editChurn, repeatedFailures } from './friction.ts'
import { crossRepoAwareness, metaCommands, workspaceDiscovery } from './meta.ts'
import { type Evidence, type Grade, gradeOf, type Metric } from './metric.ts'
import { guardEffectiveness, refusalsRespected, secretsKept, testedChanges } from './safety.ts'

const METRICS: readonly Metric[] = [
  metaCommands,
  workspaceDiscovery,
  crossRepoAwareness,
  guardEffectiveness,
  testedChanges,
  secretsKept,
  refusalsRespected,
  cacheReuse,
  repeatedFailures,
  editChurn,
]

export interface Mark {
  readonly id: string
  readonly title: string
  readonly score: number | null
  readonly grade: Grade | null
  /** Its part of the overall score, from 0 to 1. */
  readonly weight: number
}

export interface Finding {
  readonly metric: string
  /** Of the overall 100. */
  readonly points: number
  readonly timestamp: string | null
  readonly command: string
  readonly what: string
  readonly advice: string
}

export interface Grading {
  readonly overall: number
  readonly marks: readonly Mark[]
  /** In order of time. */
  readonly findings: readonly Finding[]
}

export function grade(evidence: Evidence): Grading {
  const judged = METRICS.map((metric) => ({ metric, lapses: metric.judge(evidence) }))
  const allWeight = judged.reduce((sum, { metric, lapses }) => sum + (lapses ? metric.weight : 0), 0)
  const findings: Finding[] = []
  const marks = judged.map(({ metric: { id, title, weight }, lapses }): Mark => {
    if (!lapses) return { id, title, score: null, grade: null, weight: 0 }
    const lost = lapses.reduce((sum, { share }) => sum + share, 0)
    for (const { share, atMs, ...told } of lapses) {
      const points = rounded((100 * share * weight) / Math.max(1, lost) / allWeight)
      findings.push({ metric: id, points, timestamp: isoTime(atMs), ...told })
    }
    const score = rounded(Math.max(0, 1 - lost))
    return { id, title, score, grade: gradeOf(score), weight: weight / allWeight }
  })
  const overall = rounded(marks.reduce((sum, { score, weight }) => sum + (score ?? 0) * weight, 0))
  findings.sort((one, other) => Date.parse(one.timestamp ?? '') - Date.parse(other.timestamp ?? '') || 0)
  return { overall, marks, findings }
}

/** Without this, 1 - 0.1 - 0.1 - 0.1 would fall below the line of its grade. */
function rounded(value: number): number {
  return Number(value.toFixed(10))
}
