// The plan of the project at hand.

import type { Inspection } from '../guard/inspection.ts'
import { projectOf } from '../guard/project.ts'
import { fromNative } from '../paths.ts'
import { listOf, type SettingsOf } from '../policy/options.ts'
import { readSettings, type Values } from '../policy/settings.ts'
import type { PlanFiles } from './files.ts'
import { findPlan } from './find.ts'
import { NO_PLAN, type Progress, readProgress } from './progress.ts'

export type PlanSettings = SettingsOf<'plan'>

export async function planSettings(pluginOptions: Values, inspection: Inspection): Promise<PlanSettings> {
  return readSettings('plan', pluginOptions, await projectOf(inspection), inspection)
}

/** Looks in the working folder, then at the top of its repository. */
export async function currentProgress(
  settings: PlanSettings,
  inspection: Inspection,
  files: PlanFiles,
): Promise<Progress> {
  const { cwd, whereabouts } = inspection.places
  const patterns = listOf(settings.plan).map((pattern) => fromNative(pattern, whereabouts.platform))
  for (const folder of new Set([cwd, await projectOf(inspection)])) {
    const path = await findPlan(patterns, folder, files)
    if (path !== undefined) return (await readProgress(path, folder, files)) ?? NO_PLAN
  }
  return NO_PLAN
}
