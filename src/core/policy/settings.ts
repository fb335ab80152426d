import { parse, TomlError } from 'smol-toml'
import type { Inspection } from '../guard/inspection.ts'
import { child } from '../paths.ts'
import { POLICY_FILE, readPolicyFile } from './files.ts'
import { listOf, type Option, type SettingsOf, TABLES, type Table } from './options.ts'
import { isTrusted } from './trust.ts'

export type Values = Readonly<Record<string, unknown>>

export function defaultsOf<Name extends Table>(table: Name, pluginOptions: Values = {}): SettingsOf<Name> {
  const defaults = Object.entries<Option>(TABLES[table]).map(([name, option]) => [name, option.default])
  return { ...Object.fromEntries(defaults), ...validated(table, pluginOptions, "the mod's options") }
}

/** Later wins: the defaults, the mod's options, the home folder's file, and the project's where it tightens or is trusted. */
export async function readSettings<Name extends Table>(
  table: Name,
  pluginOptions: Values,
  project: string,
  inspection: Inspection,
): Promise<SettingsOf<Name>> {
  const { home } = inspection.places
  const fromFile = async (folder: string | undefined): Promise<Values> =>
    folder === undefined ? {} : readTable(table, child(folder, POLICY_FILE), inspection)
  const [ofHome, ofProject] = await Promise.all([fromFile(home), fromFile(project === home ? undefined : project)])
  const users: Values = { ...defaultsOf(table, pluginOptions), ...ofHome }
  const mayLoosen = Object.keys(ofProject).length > 0 && (await isTrusted(project, inspection))
  const applied = Object.entries(ofProject).map(([name, value]) => [
    name,
    overlaid(optionOf(table, name) as Option, users[name], value, mayLoosen),
  ])
  return { ...users, ...Object.fromEntries(applied) }
}

/** A project's list adds to the user's. */
function overlaid(option: Option, users: unknown, projects: unknown, mayLoosen: boolean): unknown {
  if (!('loosens' in option))
    return mayLoosen || tightness(option, projects) > tightness(option, users) ? projects : users
  const added = listOf(String(projects)).filter((item) => mayLoosen || !option.loosens(item))
  return [users, ...added].join(',')
}

async function readTable(table: Table, path: string, inspection: Inspection): Promise<Values> {
  const text = await readPolicyFile(path, inspection)
  if (text === undefined) return {}
  const name = inspection.places.show(path)
  try {
    const { [table]: values = {} } = parse(text)
    if (typeof values !== 'object' || Array.isArray(values))
      throw new Error(`${name}: write ${table} as a table, [${table}]`)
    return validated(table, values as Values, name)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file.
    throw new Error(`${name}, line ${error.line}: ${error.message.split('\n')[0]}`)
  }
}

function validated(table: Table, values: Values, source: string): Values {
  const entries = Object.entries(values).map(([name, value]) => {
    const option = optionOf(table, name)
    if (!option) throw new Error(`${source}: there is no option ${name}, only ${Object.keys(TABLES[table]).join(', ')}`)
    if ('loosens' in option) {
      if ([value].flat().every((item) => typeof item === 'string')) return [name, String(value)]
      throw new Error(`${source}: ${name} must be text, or a list of texts`)
    }
    if (tightness(option, value) > 0) return [name, value]
    const wanted = 'choices' in option ? option.choices.map((choice) => `"${choice}"`).join(' or ') : 'a number above 0'
    throw new Error(`${source}: ${name} must be ${wanted}`)
  })
  return Object.fromEntries(entries)
}

function optionOf(table: Table, name: string): Option | undefined {
  return new Map(Object.entries<Option>(TABLES[table])).get(name)
}

/** Above zero for a value that the option takes. */
function tightness(option: Option, value: unknown): number {
  if ('choices' in option) return option.choices.toReversed().indexOf(value as string) + 1
  return typeof value === 'number' ? value : 0
}
