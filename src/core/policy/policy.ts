// What the policy files and the mod's options ask of the command guard.

import { messageOf } from '../errors.ts'
import type { Inspection } from '../guard/inspection.ts'
import { projectOf } from '../guard/project.ts'
import { allRules } from '../guard/rules/registry.ts'
import { CannotTell } from '../limits.ts'
import { type Layer, readLayers } from './layers.ts'
import { listOf, type Settings } from './options.ts'
import type { CompiledPattern } from './patterns.ts'
import { defaultsOf, settingsFrom, type Values } from './settings.ts'

export interface Policy {
  readonly settings: Settings
  readonly project: string
  /** In the order in which they are tried. */
  readonly patterns: readonly CompiledPattern[]
  readonly disabled: ReadonlySet<string>
  /** The project's file, if it would loosen something once it is trusted. */
  readonly waiting: string | undefined
}

export class BrokenPolicy extends CannotTell {}

/** The ids that agent-guard.toml files have always used, with the rule that each names and the words that narrow it. */
export const OTHER_NAMES: Readonly<Record<string, readonly [rule: string, words?: RegExp]>> = {
  'meta.git.force_push': ['git.push', /\s(?:--force|-[a-z]*f\b|\+)/],
  'meta.git.reset_hard': ['git.reset', /--hard/],
  'meta.git.clean_force': ['git.clean'],
  'meta.git.checkout_dot': ['git.checkout', /\s\.\/?(?:\s|$)/],
  'meta.git.branch_force_delete': ['git.branch', /\s-D\b/],
  'meta.git.stash_drop': ['git.stash', /\bdrop\b/],
  'meta.git.stash_clear': ['git.stash', /\bclear\b/],
  'meta.rm.dangerous_paths': ['files.delete', /\brm\s.*(?<=\s)(?:[.*/~]+|\$HOME|\.meta(?:\.ya?ml)?)(?:\s|$)/],
}

export function noPolicy(): Policy {
  return { settings: defaultsOf('guard'), project: '/', patterns: [], disabled: new Set(), waiting: undefined }
}

export function isDisabled(rule: string | undefined, fragment: string, { disabled }: Policy): boolean {
  return [...disabled].some((id) => {
    const [named, words] = OTHER_NAMES[id] ?? [id]
    return named === rule && (words?.test(fragment) ?? true)
  })
}

export async function readPolicy(pluginOptions: Values, inspection: Inspection): Promise<Policy> {
  try {
    const project = await projectOf(inspection)
    const layers = await readLayers(project, inspection)
    const { settings, isWaiting } = await settingsFrom('guard', pluginOptions, layers)
    const patterns: CompiledPattern[] = []
    const disabled = new Set(listOf(settings.disabledRules))
    let wantsMore = isWaiting
    for (const layer of layers) {
      for (const [at, { id, enabled }] of (layer.values.patterns ?? []).entries()) {
        const compiled = await compiledAt(at, layer, layers)
        if (compiled) patterns.push(compiled)
        else if (enabled === false && layer.mayLoosen) disabled.add(id)
        else if (enabled === false) wantsMore ||= patterns.some((other) => other.id === id) || (await isBuiltIn(id))
        else disabled.delete(id)
      }
    }
    for (const id of listOf(settings.disabledRules)) {
      if (!patterns.some((one) => one.id === id) && !(await isBuiltIn(id)))
        throw new Error(`disabledRules: ${await noSuchRule(id)}`)
    }
    return {
      settings,
      project,
      patterns: patterns
        .filter(({ id }) => !disabled.has(id))
        .sort((a, b) => (b.priority ?? 100) - (a.priority ?? 100)),
      disabled,
      waiting: wantsMore ? layers.at(-1)?.name : undefined,
    }
  } catch (error) {
    throw error instanceof CannotTell ? error : new BrokenPolicy(messageOf(error))
  }
}

/** Undefined for an entry that only turns a rule on or off. */
async function compiledAt(
  at: number,
  { name, text, values }: Layer,
  layers: readonly Layer[],
): Promise<CompiledPattern | undefined> {
  const { errorAt } = await import('./parse.ts')
  const pattern = values.patterns?.[at]
  const fail = (cause: string, ...keys: string[]): Error => errorAt(text, name, ['patterns', at, ...keys], cause)
  if (!pattern || (pattern.matcher && pattern.enabled === false)) return undefined
  const { id, matcher, message } = pattern
  if (!matcher) {
    const isOwn = layers.some((layer) => layer.values.patterns?.some((other) => other.id === id && other.matcher))
    if (pattern.enabled === undefined) throw fail(`the pattern ${id} has no matcher`)
    if (!isOwn && !(await isBuiltIn(id))) throw fail(await noSuchRule(id), 'id')
    return undefined
  }
  if (message === undefined) throw fail(`the pattern ${id} has no message`)
  const { compile } = await import('./patterns.ts')
  try {
    return compile(pattern, matcher.pattern, message)
  } catch (error) {
    throw fail(`the regex of ${id}: ${messageOf(error)}`, 'matcher', 'pattern')
  }
}

async function builtInIds(): Promise<string[]> {
  return [...(await allRules()).map(({ id }) => id), ...Object.keys(OTHER_NAMES)]
}

/** It loads every rule, so it is asked only about an id that is switched. */
async function isBuiltIn(id: string): Promise<boolean> {
  return Object.hasOwn(OTHER_NAMES, id) || (await builtInIds()).includes(id)
}

async function noSuchRule(id: string): Promise<string> {
  const { closest } = await import('fastest-levenshtein')
  return `there is no rule ${id}; the nearest is ${closest(id, await builtInIds())}`
}
