// Whether Claude Code is protected, as mods or as hooks.

import type { Platform } from '../core/host.ts'
import { type Fields, fieldsOf } from '../core/tools.ts'
import type { Part } from '../hook/main.ts'
import { claudeVersion, FOR_ARGUMENTS, FOR_MODS, isAtLeast, MARKETPLACE, NO_CLAUDE } from '../install/claude.ts'
import { hooksIn, modsIn } from '../install/entries.ts'
import type { Machine } from '../install/machine.ts'
import type { SettingsFile } from '../install/settings-file.ts'
import { PLATFORM } from '../node/node-host.ts'
import { GUARDS, type Guard } from './canary.ts'
import { type Mod, proveInClaude } from './claude-canary.ts'
import { isRejected, listPlugins } from './claude-plugins.ts'
import { type Finding, isOff, off, type Section } from './finding.ts'
import { decidingFile, installCommand, launchFindings, loadSettings, switchedOff } from './settings.ts'

const MANAGED: Record<Platform, string> = {
  linux: '/etc/claude-code',
  macos: '/Library/Application Support/ClaudeCode',
  windows: 'C:/Program Files/ClaudeCode',
}
/** The same as `--bare` and `--safe-mode`. */
const SWITCHES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE']
const GUARDS_OF: Record<Part, readonly Guard[]> = { hook: GUARDS, guard: ['blast-guard'], shield: ['secret-guard'] }

export function claudeSettings(machine: Machine): { files: SettingsFile[]; findings: Finding[] } {
  const managed = `${MANAGED[PLATFORM]}/managed-settings.json`
  return loadSettings('claude', [...machine.settingsFiles('claude'), managed], machine)
}

/** The environment that Claude Code gives its hooks and mods. */
export function environmentIn(files: readonly SettingsFile[]): NodeJS.ProcessEnv {
  const pairs = files.flatMap(({ values }) => Object.entries(fieldsOf(values.env)))
  return { ...process.env, ...Object.fromEntries(pairs.map(([name, value]) => [name, String(value)])) }
}

/** A project's settings cannot set them. */
export function optionsOf(mod: string, files: readonly SettingsFile[], machine: Machine): Fields {
  const user = files.find(({ path }) => path === machine.hookFile('claude', 'user'))
  return fieldsOf(user?.get(['pluginConfigs', `${mod}@${MARKETPLACE}`, 'options']))
}

export async function examineClaude(machine: Machine): Promise<Section> {
  const { files, findings } = claudeSettings(machine)
  const version = await claudeVersion()
  const env = environmentIn(files)
  const hooks = files.flatMap(hooksIn).filter(({ part }) => part !== undefined)
  const wanted = [...new Map(files.flatMap(modsIn))].filter(([name]) => name !== MARKETPLACE)
  const enabled = wanted.flatMap(([name, isEnabled]) => (isEnabled ? name : []))
  const guards = GUARDS.filter(
    (guard) => enabled.includes(guard) || hooks.some(({ part }) => part && GUARDS_OF[part].includes(guard)),
  )
  const isHooks = hooks.length > 0
  const fix = `Run ${installCommand('claude', isHooks)}`

  if (version === undefined)
    findings.push(off('no guard can be tried without Claude Code', `${NO_CLAUDE.replace(/^t/, 'T')}.`))
  findings.push(...switchFindings(files, env, machine), ...launchFindings('claude', files, machine))
  if (isHooks && enabled.length > 0)
    findings.push(
      off(
        'Jackline runs both as mods and as hooks, so every guard runs twice',
        'Run jackline install, or jackline install --hooks',
      ),
    )
  if (guards.length === 0 && !findings.some(isOff))
    findings.push(
      off(
        enabled.length > 0
          ? 'only meters are installed, and no guard'
          : 'Jackline is not installed, or no guard is enabled',
        fix,
      ),
    )
  if (version && enabled.length > 0 && !isAtLeast(version, FOR_MODS))
    findings.push(
      off(
        `the mods need Claude Code ${FOR_MODS}, and fail open on ${version}`,
        'Run claude update, or jackline install --hooks',
      ),
    )
  // Such a version is too old to list its plugins the same way.
  if (version && isAtLeast(version, FOR_ARGUMENTS) && !findings.some(isOff))
    findings.push(...(await rejections(files, machine)))

  if (!findings.some(isOff)) {
    const { mods, problems } = await modsAsListed(enabled, files, machine)
    const working = guards.filter((guard) => isHooks || mods.some(({ name }) => name === guard))
    const setup = {
      hooks,
      mods,
      guards: working,
      project: machine.inspection.places.cwd,
      env: { PATH: env.PATH, NODE_OPTIONS: env.NODE_OPTIONS },
    }
    findings.push(...problems, ...(await proveInClaude(setup, fix)))
  }
  findings.push(...disabledGuards(wanted, guards, files, machine))
  return {
    title: `Claude Code${version ? ` ${version}` : ''}${isHooks ? ', as hooks' : enabled.length > 0 ? ', as mods' : ''}`,
    findings,
    notCovered: [
      ...(guards.length > 0 ? GUARDS.filter((guard) => !guards.includes(guard)) : []).map(
        (guard) => `What ${guard} would stop, since it is not on.`,
      ),
      'Commands that you type after !, and a Claude Code that is started with --bare or --safe-mode.',
      ...(isHooks
        ? ["Secrets in a prompt, an attached file or a failed command's output. Only the mod can hide those."]
        : []),
      ...(isHooks && version && !isAtLeast(version, FOR_MODS)
        ? [
            `A hook that ${PLATFORM === 'windows' ? 'cannot start or ' : ''}is killed for taking too long: before ${FOR_MODS}, the call then runs.`,
          ]
        : []),
    ],
  }
}

function switchFindings(files: readonly SettingsFile[], env: NodeJS.ProcessEnv, machine: Machine): Finding[] {
  const managed = files.filter(({ path }) => path.startsWith(MANAGED[PLATFORM]))
  const variables = SWITCHES.filter((name) => /^(?:1|true|yes|on)$/i.test(env[name] ?? ''))
  return [
    ...switchedOff(files, ['disableAllHooks'], true, machine),
    ...switchedOff(managed, ['allowManagedHooksOnly'], true, machine),
    ...variables.map((name) => {
      const file = decidingFile(files, ['env', name])
      return off(
        `${name} is set in ${file ? machine.show(file.path) : 'the environment'}, which turns every guard off`,
        `Unset ${name}.`,
      )
    }),
  ]
}

async function rejections(files: readonly SettingsFile[], machine: Machine): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const file of files) {
    const isNeeded = modsIn(file).length > 0 || hooksIn(file).some(({ part }) => part)
    if (isNeeded && (await isRejected(file)))
      findings.push(
        off(
          `Claude Code ignores all of ${machine.show(file.path)}, because a field in it is not valid`,
          'Run claude doctor, which names the field, and correct it.',
        ),
      )
  }
  return findings
}

function disabledGuards(
  wanted: readonly [string, boolean][],
  on: readonly Guard[],
  files: readonly SettingsFile[],
  machine: Machine,
): Finding[] {
  return GUARDS.filter((guard) => !on.includes(guard) && wanted.some(([name]) => name === guard)).map((guard) => {
    const id = `${guard}@${MARKETPLACE}`
    const where = machine.show(decidingFile(files, ['enabledPlugins', id])?.path ?? '')
    return off(
      `${guard} is installed, but disabled in ${where}`,
      `Set ${id} to true there, or remove it for good with claude plugin uninstall ${id}`,
    )
  })
}

async function modsAsListed(
  names: readonly string[],
  files: readonly SettingsFile[],
  machine: Machine,
): Promise<{ mods: Mod[]; problems: Finding[] }> {
  const listed =
    names.length > 0
      ? await listPlugins(
          names.map((name) => `${name}@${MARKETPLACE}`),
          machine,
        )
      : []
  const mods: Mod[] = []
  const problems: Finding[] = []
  for (const name of names) {
    const plugin = listed.find(({ id, enabled }) => enabled && id === `${name}@${MARKETPLACE}`)
    const cause = plugin ? plugin.errors?.[0] : 'Claude Code does not list it as enabled'
    if (cause) problems.push(off(`the mod ${name} did not load: ${cause}`, 'Run jackline install'))
    else if (plugin)
      mods.push({
        name,
        folder: plugin.readFromFolder ?? plugin.installPath,
        config: { options: optionsOf(name, files, machine) },
      })
  }
  return { mods, problems }
}
