// A look at the project from a mod, and the options that apply there.

import type { EngineInterface, PluginOptions } from 'claude-code'
import { Inspection } from '../core/guard/inspection.ts'
import { projectOf } from '../core/guard/project.ts'
import type { Whereabouts } from '../core/host.ts'
import { Deadline } from '../core/limits.ts'
import type { SettingsOf, Table } from '../core/policy/options.ts'
import { readSettings, settingsFrom } from '../core/policy/settings.ts'
import { modHost, whereaboutsOf } from './mod-host.ts'

const LIMIT_MS = 20_000

export function inspectAt($: EngineInterface, where: Whereabouts): Promise<Inspection | undefined> {
  const host = modHost($)
  return Inspection.open(host, where, new Deadline(host.now, LIMIT_MS))
}

export function inspectAgain($: EngineInterface, earlier: Inspection): Inspection {
  const host = modHost($)
  return earlier.anew(host, new Deadline(host.now, LIMIT_MS))
}

/** From the project's own folder, wherever the shell has gone. */
export async function inspectProject($: EngineInterface): Promise<Inspection | undefined> {
  const where = await whereaboutsOf($)
  return inspectAt($, { ...where, cwd: where.project ?? where.cwd })
}

/** A broken policy file is the guards' to report. Until it is fixed, a meter goes by the mod's own options. */
export async function meterSettings<Name extends Table>(
  table: Name,
  options: PluginOptions,
  inspection: Inspection | undefined,
): Promise<SettingsOf<Name>> {
  const own = async (): Promise<SettingsOf<Name>> => (await settingsFrom(table, options, [])).settings
  return inspection ? readSettings(table, options, await projectOf(inspection), inspection).catch(own) : own()
}
