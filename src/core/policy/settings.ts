import { parse, TomlError } from 'smol-toml'
import type { Inspection } from '../guard/inspection.ts'
import { child } from '../paths.ts'
import { GUARD_OPTIONS, type Option, type Settings } from './options.ts'

export type Values = Readonly<Record<string, unknown>>

const POLICY_FILE = '.claude/agent-guard.toml'
const OPTIONS = new Map<string, Option>(Object.entries(GUARD_OPTIONS))

const DEFAULTS = Object.fromEntries([...OPTIONS].map(([name, option]) => [name, option.default])) as Settings

/** Later wins: the defaults, the mod's options, the home folder's file, and the project's where it tightens. */
export async function readSettings(pluginOptions: Values, project: string, inspection: Inspection): Promise<Settings> {
  const { home } = inspection.places
  const fromFile = async (folder: string | undefined): Promise<Values> =>
    folder === undefined ? {} : readGuardTable(child(folder, POLICY_FILE), inspection)
  const [ofHome, ofProject] = await Promise.all([fromFile(home), fromFile(project === home ? undefined : project)])
  const users: Values = { ...DEFAULTS, ...validated(pluginOptions, "the mod's options"), ...ofHome }
  const tighter = Object.entries(ofProject).filter(
    ([name, value]) => tightness(name, value) > tightness(name, users[name]),
  )
  return { ...users, ...Object.fromEntries(tighter) } as Settings
}

async function readGuardTable(path: string, { disk, places }: Inspection): Promise<Values> {
  const real = await disk.realPath(path)
  if (real === undefined) return {}
  const name = places.show(path)
  const text = await disk.read(real)
  if (text === undefined) throw new Error(`${name} is not a file of at most 1 MB`)
  if (text.includes('\0')) throw new Error(`${name} is not saved as UTF-8`)
  try {
    const { guard = {} } = parse(text.replace(/^\ufeff/, ''))
    if (typeof guard !== 'object' || Array.isArray(guard)) throw new Error(`${name}: write guard as a table, [guard]`)
    return validated(guard as Values, name)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file.
    throw new Error(`${name}, line ${error.line}: ${error.message.split('\n')[0]}`)
  }
}

function validated(values: Values, source: string): Values {
  for (const [name, value] of Object.entries(values)) {
    const option = OPTIONS.get(name)
    if (!option) throw new Error(`${source}: there is no option ${name}, only ${[...OPTIONS.keys()].join(', ')}`)
    if (tightness(name, value) > 0) continue
    const wanted = 'choices' in option ? option.choices.map((choice) => `"${choice}"`).join(' or ') : 'a number above 0'
    throw new Error(`${source}: ${name} must be ${wanted}`)
  }
  return values
}

/** Above zero for a value that the option takes. */
function tightness(name: string, value: unknown): number {
  const option = OPTIONS.get(name)
  if (option && 'choices' in option) return option.choices.toReversed().indexOf(value as string) + 1
  return typeof value === 'number' ? value : 0
}
