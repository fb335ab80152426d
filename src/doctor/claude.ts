// Whether Claude Code is protected, as mods or as hooks.

import type { Part } from '../hook/main.ts'
import {
  claudeVersion,
  FOR_ARGUMENTS,
  FOR_HIDING,
  FOR_MODS,
  isAtLeast,
  MARKETPLACE,
  NO_CLAUDE,
} from '../install/claude.ts'
import { type Hook, hooksIn, modsIn } from '../install/entries.ts'
import type { Machine } from '../install/machine.ts'
import type { SettingsFile } from '../install/settings-file.ts'
import { PLATFORM } from '../node/node-host.ts'
import { GUARDS, type Guard } from './canary.ts'
import { type Mod, proveInClaude } from './claude-canary.ts'
import { listPlugins } from './claude-plugins.ts'
import { claudeSettings, environmentIn, optionsOf, rejections, switchFindings } from './claude-settings.ts'
import { type Finding, isOff, off, type Section } from './finding.ts'
import { decidingFile, installCommand, launchFindings } from './settings.ts'

const GUARDS_OF: Record<Part, readonly Guard[]> = { hook: GUARDS, guard: ['blast-guard'], shield: ['secret-guard'] }

/** What the settings say of Jackline. */
interface Installed {
  readonly machine: Machine
  readonly files: readonly SettingsFile[]
  readonly hooks: readonly Hook[]
  /** Those that are enabled. */
  readonly mods: readonly string[]
  readonly guards: readonly Guard[]
  readonly fix: string
}

export async function examineClaude(machine: Machine): Promise<Section> {
  const { files, findings } = claudeSettings(machine)
  const version = await claudeVersion()
  const installed = installedIn(files, machine)
  const { hooks, mods, guards, fix } = installed

  findings.push(...switchFindings(files, environmentIn(files), machine), ...launchFindings('claude', files, machine))
  if (guards.length === 0 && !findings.some(isOff))
    findings.push(
      off(mods.length > 0 ? 'no guard is on, only meters' : 'Jackline is not installed or not enabled', fix),
    )
  findings.push(...mismatches(installed, version))
  // An older version cannot list its plugins as JSON.
  if (version && isAtLeast(version, FOR_ARGUMENTS) && !findings.some(isOff))
    findings.push(...(await rejections(files, machine)))
  // The canary meets only Jackline's own entries, so it would pass in spite of all the above.
  if (version && !findings.some(isOff)) findings.push(...(await proofs(installed, version)))
  findings.push(...disabledGuards(installed))

  const way = hooks.length > 0 ? ', as hooks' : mods.length > 0 ? ', as mods' : ''
  return { title: `Claude Code${version ? ` ${version}` : ''}${way}`, findings, notCovered: gapsOf(installed, version) }
}

function installedIn(files: readonly SettingsFile[], machine: Machine): Installed {
  const hooks = files.flatMap(hooksIn).filter(({ part }) => part !== undefined)
  const mods = [...new Map(files.flatMap(modsIn))].flatMap(([name, isEnabled]) =>
    isEnabled && name !== MARKETPLACE ? name : [],
  )
  const guards = GUARDS.filter(
    (guard) => mods.includes(guard) || hooks.some(({ part }) => part && GUARDS_OF[part].includes(guard)),
  )
  return { machine, files, hooks, mods, guards, fix: `Run ${installCommand('claude', hooks.length > 0)}` }
}

function mismatches({ hooks, mods }: Installed, version: string | undefined): Finding[] {
  if (version === undefined) return [off(`no guard can be tried: ${NO_CLAUDE}`, 'Then run jackline doctor again.')]
  if (mods.length === 0) return []
  if (hooks.length > 0)
    return [
      off(
        'Jackline runs both as mods and as hooks, so every guard runs twice',
        'Run jackline install, or jackline install --hooks',
      ),
    ]
  if (isAtLeast(version, FOR_MODS)) return []
  return [
    off(
      `the mods need Claude Code ${FOR_MODS}, and fail open on ${version}`,
      'Run claude update, or jackline install --hooks',
    ),
  ]
}

async function proofs(
  { machine, files, hooks, mods: names, guards, fix }: Installed,
  version: string,
): Promise<Finding[]> {
  const listed = names.length > 0 ? await listPlugins(names.map(idOf), machine) : []
  const mods: Mod[] = []
  const problems: Finding[] = []
  for (const name of names) {
    const plugin = listed.find(({ id, enabled }) => enabled && id === idOf(name))
    const cause = plugin ? plugin.errors?.[0] : 'Claude Code does not list it as enabled'
    const config = { options: optionsOf(name, files, machine) }
    if (cause) problems.push(off(`the mod ${name} did not load: ${cause}`, fix))
    else if (plugin) mods.push({ name, folder: plugin.readFromFolder ?? plugin.installPath, config })
  }
  const { PATH, NODE_OPTIONS } = environmentIn(files)
  const setup = {
    hooks,
    mods,
    guards: guards.filter((guard) => hooks.length > 0 || mods.some(({ name }) => name === guard)),
    canHide: isAtLeast(version, FOR_HIDING) && (hooks.length === 0 || hooks.some(({ part }) => part === 'hook')),
    project: machine.inspection.places.cwd,
    env: { ...(PATH && { PATH }), NODE_OPTIONS },
  }
  return [...problems, ...(await proveInClaude(setup, fix))]
}

function disabledGuards({ machine, files, guards }: Installed): Finding[] {
  return GUARDS.filter((guard) => !guards.includes(guard)).flatMap((guard) => {
    const id = idOf(guard)
    const file = decidingFile(files, ['enabledPlugins', id])
    const fix = `Set ${id} to true there, or remove it for good with claude plugin uninstall ${id}`
    return file ? off(`${guard} is installed, but disabled in ${machine.show(file.path)}`, fix) : []
  })
}

function gapsOf({ hooks, guards }: Installed, version: string | undefined): string[] {
  const isBefore = (least: string): boolean => hooks.length > 0 && version !== undefined && !isAtLeast(version, least)
  const failures = PLATFORM === 'windows' ? 'cannot start or takes too long' : 'takes too long'
  return [
    ...GUARDS.map(
      (guard) => guards.length > 0 && !guards.includes(guard) && `What ${guard} would stop, since it is not on.`,
    ),
    'Commands that you type after !, and a Claude Code that is started with --bare or --safe-mode.',
    hooks.length > 0 &&
      "Secrets in a prompt, an attached file or a failed command's output. Only the mod can hide those.",
    isBefore(FOR_HIDING) && `Secrets in any command's output: before ${FOR_HIDING}, no hook can change it.`,
    isBefore(FOR_MODS) && `A hook that ${failures}: on this version, the call then runs.`,
  ].filter((gap) => gap !== false)
}

function idOf(mod: string): string {
  return `${mod}@${MARKETPLACE}`
}
