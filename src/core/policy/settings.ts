import type { Inspection } from '../guard/inspection.ts'
import { type Layer, readLayers } from './layers.ts'
import { listOf, type Option, type SettingsOf, TABLES, type Table } from './options.ts'

export type Values = Readonly<Record<string, unknown>>

export function defaultsOf<Name extends Table>(table: Name): SettingsOf<Name> {
  const defaults = Object.entries<Option>(TABLES[table]).map(([name, option]) => [name, option.default])
  return Object.fromEntries(defaults)
}

export async function readSettings<Name extends Table>(
  table: Name,
  pluginOptions: Values,
  project: string,
  inspection: Inspection,
): Promise<SettingsOf<Name>> {
  return (await settingsFrom(table, pluginOptions, await readLayers(project, inspection))).settings
}

/** Later wins, but lists add up, and a layer that may not loosen only tightens. `isWaiting` says that one wanted to. */
export async function settingsFrom<Name extends Table>(
  table: Name,
  pluginOptions: Values,
  layers: readonly Layer[],
): Promise<{ settings: SettingsOf<Name>; isWaiting: boolean }> {
  if (Object.keys(pluginOptions).length > 0) (await import('./parse.ts')).checkOptions(table, pluginOptions)
  const options: Readonly<Record<string, Option>> = TABLES[table]
  const settings: Record<string, unknown> = defaultsOf(table)
  let isWaiting = false
  for (const { values, mayLoosen } of [{ values: { [table]: pluginOptions }, mayLoosen: true }, ...layers]) {
    for (const [name, value] of Object.entries((values as Record<string, Values>)[table] ?? {})) {
      const option = options[name] as Option
      if (option.isPreference) settings[name] = Array.isArray(value) ? value.join(',') : value
      else if ('loosens' in option) {
        const items = listOf(String(value))
        const added = items.filter((item) => mayLoosen || !option.loosens(item))
        settings[name] = [settings[name], ...added].join(',')
        isWaiting ||= added.length < items.length
      } else if (mayLoosen || tightness(option, value) >= tightness(option, settings[name])) settings[name] = value
      else isWaiting = true
    }
  }
  return { settings: settings as SettingsOf<Name>, isWaiting }
}

function tightness(option: Option, value: unknown): number {
  if ('choices' in option) return -option.choices.indexOf(value as string)
  return 'isCeiling' in option ? -Number(value || Number.POSITIVE_INFINITY) : Number(value)
}
