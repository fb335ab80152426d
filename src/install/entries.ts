// Finds Jackline's entries in a settings file.

import fs from 'node:fs'
import { type Fields, fieldsOf } from '../core/tools.ts'
import type { Part } from '../hook/main.ts'
import { MARKETPLACE } from './claude.ts'
import { END, type JsonPath } from './json-text.ts'
import type { Blanks, SettingsFile } from './settings-file.ts'

/** Wherever the installed copy is, its launcher's path ends so. */
const LAUNCHER = /[\\/]jackline[\\/]jackline\.cjs\b/
const STARTS_PART = /jackline(?:\.cjs|\.cmd)?['"]?\s+(hook|guard|shield)(?![\w-])/

export const MARKETPLACE_PATH = ['extraKnownMarketplaces', MARKETPLACE]

export interface Hook {
  readonly event: string
  /** Of the group, if the hook is alone in it. */
  readonly path: JsonPath
  readonly matcher: unknown
  readonly handler: Fields
  /** Set if it starts Jackline. */
  readonly part: Part | undefined
  /** It was written by `jackline install`, not by hand. */
  readonly isInstalled: boolean
}

/** Some agents list an event's hooks directly, and others in groups. */
export function hooksIn(file: SettingsFile): Hook[] {
  return Object.entries(fieldsOf(file.values.hooks)).flatMap(([event, list]) =>
    (Array.isArray(list) ? list : []).flatMap((entry, at) => {
      const { hooks, matcher } = fieldsOf(entry)
      const handlers = (Array.isArray(hooks) ? hooks : [entry]).map(fieldsOf)
      return handlers.map((handler, inner) => {
        const line = wordsOf(handler).join(' ')
        const part = STARTS_PART.exec(line)?.[1] as Part | undefined
        const path = ['hooks', event, at, ...(handlers.length > 1 ? ['hooks', inner] : [])]
        return { event, path, matcher, handler, part, isInstalled: part !== undefined && LAUNCHER.test(line) }
      })
    }),
  )
}

/** One word for a hook that a shell reads. */
export function wordsOf({ command, exec, bash, args }: Fields): string[] {
  return [exec ?? command ?? bash ?? '', ...(Array.isArray(args) ? args : [])].map(String)
}

/** Each with whether it is enabled. */
export function modsIn(file: SettingsFile): [name: string, isEnabled: boolean][] {
  return Object.entries(fieldsOf(file.values.enabledPlugins)).flatMap(([id, value]) =>
    id.endsWith(`@${MARKETPLACE}`) ? [[id.slice(0, -MARKETPLACE.length - 1), value === true] as [string, boolean]] : [],
  )
}

export function hasInstalledMarketplace(file: SettingsFile, root: string): boolean {
  return file.get([...MARKETPLACE_PATH, 'source', 'path']) === root
}

export function hasInstalledStatusLine(file: SettingsFile): boolean {
  return LAUNCHER.test(String(file.get(['statusLine', 'command'])))
}

/** This and `pointsTo` go by the text, so that a file which does not parse counts too. */
export function mentionsJackline(path: string): boolean {
  return /jackline\.cjs|jackline (?:hook|guard|shield)|[@/]jackline"/.test(looseText(path))
}

/** Whether the settings use the installed copy. */
export function pointsTo(root: string, path: string): boolean {
  const text = looseText(path)
  return LAUNCHER.test(text) || text.includes(JSON.stringify(root))
}

function looseText(path: string): string {
  return fs.existsSync(path) && fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : ''
}

/** A hook keeps its place in its list, by which Codex remembers whether it and those after it are trusted. */
export function putHooks(file: SettingsFile, entries: Readonly<Record<string, object>>, blanks: Blanks): void {
  const placeOf = (event: string): Hook | undefined =>
    hooksIn(file).find((hook) => hook.isInstalled && hook.event === event && hook.path.length === 3)
  for (const [event, entry] of Object.entries(entries)) file.put(placeOf(event)?.path ?? ['hooks', event, END], entry)
  const isKept = ({ event, path }: Hook): boolean => event in entries && String(placeOf(event)?.path) === String(path)
  for (const hook of hooksIn(file).reverse()) if (hook.isInstalled && !isKept(hook)) file.drop(hook.path, blanks)
}

export function dropHooks(file: SettingsFile, blanks: Blanks): void {
  if (hasInstalledStatusLine(file)) file.drop(['statusLine'], blanks)
  putHooks(file, {}, blanks)
}

export function putMods(file: SettingsFile, mods: readonly string[], root: string): void {
  file.put(MARKETPLACE_PATH, { source: { source: 'directory', path: root } })
  for (const mod of mods) file.put(['enabledPlugins', `${mod}@${MARKETPLACE}`], true)
}

export function dropMods(file: SettingsFile, blanks: Blanks): void {
  for (const [mod] of modsIn(file).reverse()) file.drop(['enabledPlugins', `${mod}@${MARKETPLACE}`], blanks)
  file.drop(MARKETPLACE_PATH, blanks)
}
