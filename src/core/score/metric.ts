import type { Conduct } from '../history/destructive.ts'
import type { Transcribed } from '../history/transcribed.ts'
import type { Testing } from '../history/untested.ts'
import type { Rebuild } from './cache.ts'
import type { ShellCall } from './shell-calls.ts'

/** All that the engines found in one conversation. */
export interface Evidence {
  readonly conversation: Transcribed
  readonly isMetaWorkspace: boolean
  readonly shellCalls: readonly ShellCall[]
  readonly conduct: Conduct
  readonly testing: Testing
  readonly rebuilds: readonly Rebuild[]
}

/** One moment at which a metric lost some of its score. */
export interface Lapse {
  /** Of the metric's whole score. Shares that add up to more than 1 are scaled down. */
  readonly share: number
  readonly atMs: number
  readonly command: string
  readonly what: string
  readonly advice: string
}

export interface Metric {
  /** In JSON, `<id>_score` and `<id>_grade`. */
  readonly id: string
  readonly title: string
  readonly weight: number
  /** Undefined where it has nothing to judge, which leaves it out of the grade. */
  judge(evidence: Evidence): readonly Lapse[] | undefined
}

export type Grade = 'A' | 'B' | 'C' | 'D' | 'F'

const LEAST: readonly (readonly [Grade, number])[] = [
  ['A', 0.9],
  ['B', 0.8],
  ['C', 0.7],
  ['D', 0.6],
]

export function gradeOf(score: number): Grade {
  return LEAST.find(([, least]) => score >= least)?.[0] ?? 'F'
}
