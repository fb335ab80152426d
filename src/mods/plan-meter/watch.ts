// Keeps the plan's progress up to date while something shows it.

import type { EngineInterface, PluginOptions } from 'claude-code'
import { messageOf } from '../../core/errors.ts'
import { currentProgress, type PlanSettings } from '../../core/plan/current.ts'
import { type Parsed, PlanFiles } from '../../core/plan/files.ts'
import { SHORTEST_REFRESH_SECONDS } from '../../core/plan/options.ts'
import { NO_PLAN, type Progress } from '../../core/plan/progress.ts'
import type { Task } from '../../core/plan/tasks.ts'
import { defaultsOf } from '../../core/policy/settings.ts'
import { inspectProject, meterSettings } from '../project.ts'

interface Meter {
  progress: Progress
  settings: PlanSettings
  tasks: readonly Task[]
  /** What `/plan-meter on` or `off` chose. */
  band: 'on' | 'off' | undefined
  mayHavePane?: boolean
}

export const meter: Meter = { progress: NO_PLAN, settings: defaultsOf('plan'), tasks: [], band: undefined }

const parsed: Parsed = new Map()
let running: Promise<void> = Promise.resolve()
let waiting: Promise<void> | undefined

export function isBandOn(): boolean {
  return (meter.band ?? meter.settings.band) === 'on'
}

/** Never rejects. Reads take turns, so that an older one cannot finish last. */
export function refresh($: EngineInterface, options: PluginOptions): Promise<void> {
  waiting ??= running.then(() => {
    waiting = undefined
    running = read($, options).catch(() => {})
    return running
  })
  return waiting
}

/** Never rejects. Hidden, the meter reads nothing: the command that shows it reads first. */
export async function refreshIfShown($: EngineInterface, options: PluginOptions): Promise<void> {
  meter.mayHavePane &&= (await $.ui.panes().catch(() => [])).length > 0
  if (isBandOn() || meter.mayHavePane) await refresh($, options)
}

export function keepRefreshing($: EngineInterface, options: PluginOptions): void {
  $.clock.after(1_000 * Math.max(SHORTEST_REFRESH_SECONDS, meter.settings.refreshSeconds), () => {
    keepRefreshing($, options)
    void refreshIfShown($, options)
  })
}

async function read($: EngineInterface, options: PluginOptions): Promise<void> {
  const before = JSON.stringify([meter.progress, meter.settings])
  meter.progress = await look($, options).catch((error: unknown) => ({ ...NO_PLAN, problems: [messageOf(error)] }))
  if (JSON.stringify([meter.progress, meter.settings]) !== before) $.ui.invalidate('ui.render')
}

async function look($: EngineInterface, options: PluginOptions): Promise<Progress> {
  const inspection = await inspectProject($)
  if (!inspection) return NO_PLAN
  meter.settings = await meterSettings('plan', options, inspection)
  return currentProgress(meter.settings, inspection, new PlanFiles(inspection.host, parsed))
}
