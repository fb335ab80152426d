import { child } from '../../paths.ts'
import { ANY, FRESH, isKnown } from '../unknown.ts'
import type { Runspace } from './runspace.ts'
import { textOf, type Value } from './value.ts'

const SCOPE = /^(?:script|global|local|private|using|variable):/

/** Assigning to one of these is an error, after which the script carries on with the old value. */
const READ_ONLY = /^(?:home|pid|host|pshome|true|false|null|error|psversiontable)$/

const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['pid', FRESH],
])

/** Where Windows puts these, for a machine that does not set them. */
const USUAL_FOLDERS = new Map(
  Object.entries({
    userprofile: '~',
    homepath: '~',
    homedrive: '',
    appdata: '~/AppData/Roaming',
    localappdata: '~/AppData/Local',
    systemdrive: 'C:',
    systemroot: 'C:/Windows',
    windir: 'C:/Windows',
    programfiles: 'C:/Program Files',
    'programfiles(x86)': 'C:/Program Files (x86)',
    programdata: 'C:/ProgramData',
  }),
)

/** One that the line does not set is unknown, since a profile may set it. */
export async function variableValue(scoped: string, runspace: Runspace): Promise<Value> {
  const name = scoped.replace(SCOPE, '')
  runspace.sources.push(...(runspace.sourcesByVariable.get(name) ?? []))
  const value = runspace.state.variables.get(name === 'psitem' ? '_' : name)
  if (value !== undefined) return value
  if (CONSTANTS.has(name)) return CONSTANTS.get(name) ?? null
  if (name === 'home') return homeFolder(runspace)
  if (name === 'pwd') return { kind: 'item', path: runspace.site.cwd }
  return name.startsWith('env:') ? environmentValue(name.slice(4), runspace) : ANY
}

export function setVariable(scoped: string, value: Value, runspace: Runspace): void {
  const name = scoped.replace(SCOPE, '')
  if (READ_ONLY.test(name)) return
  if (/^(?:script|global|env):/.test(scoped)) runspace.globals.add(name)
  runspace.set(name, value)
  runspace.sourcesByVariable.set(name, [...new Set(runspace.sources)])
}

export async function homeFolder({ world, site }: Runspace): Promise<string> {
  return (await world.variable('HOME', site)) ?? ANY
}

export async function environmentValue(spelled: string, runspace: Runspace): Promise<string> {
  const { world, site, state } = runspace
  const name = spelled.toLowerCase()
  if (state.variables.has(`env:${name}`)) return textOf(state.variables.get(`env:${name}`))
  const value = await world.variable(name.toUpperCase(), site)
  if (name === 'temp' || name === 'tmp') return value || (await world.variable('TMPDIR', site)) || '/tmp'
  const usual = USUAL_FOLDERS.get(name)
  // The home folder is known without a look at the environment.
  const isSettled = name === 'userprofile' ? value !== undefined && isKnown(value) : value !== undefined
  if (isSettled || usual === undefined) return value ?? ANY
  return usual[0] === '~' ? child(await homeFolder(runspace), usual.slice(2)) : usual
}
