import fs from 'node:fs'
import { ancestorsOf, parentOf } from '../core/paths.ts'
import type { Agent } from '../core/policy/locations.ts'
import { fieldsOf } from '../core/tools.ts'
import { PLATFORM } from '../node/node-host.ts'
import { modNames } from './build.ts'
import { changePlugins, claudeVersion, FOR_MODS, isAtLeast, MARKETPLACE, NO_CLAUDE } from './claude.ts'
import { codexConfig, putTrust } from './codex-trust.ts'
import { copyBuild } from './copy.ts'
import {
  dropHooks,
  dropMods,
  hasInstalledMarketplace,
  hasInstalledStatusLine,
  hooksIn,
  modsIn,
  pointsTo,
  putHooks,
  putMods,
} from './entries.ts'
import { hookEntries, READS_COMMENTS, statusLineEntry, VERSIONED } from './hook-entries.ts'
import { type Machine, type Scope, TITLES } from './machine.ts'
import { type Plan, removingMarketplace, type Step, saving } from './plan.ts'
import { isOnPath } from './programs.ts'
import { type Receipt, readReceipts, type Way, writeReceipts } from './receipts.ts'
import { SettingsFile } from './settings-file.ts'
import { shellLine } from './shell-line.ts'

declare const VERSION: string

export interface Request {
  readonly agent: Agent
  readonly scope: Scope
  readonly wantsHooks: boolean
  /** None stands for all. */
  readonly mods: readonly string[]
}

/** One install as it is being worked out. */
interface Draft {
  readonly machine: Machine
  readonly scope: Scope
  readonly file: SettingsFile
  readonly receipt: Receipt
  /** The agent's other settings that apply together with the file. */
  readonly neighbours: readonly SettingsFile[]
}

export async function planInstall(request: Request, machine: Machine): Promise<Plan> {
  const { agent, scope } = request
  const { root } = machine
  const file = new SettingsFile(machine.hookFile(agent, scope))
  const version = agent === 'claude' ? await claudeVersion() : undefined
  const way = wayFor(request, version)
  const receipts = readReceipts(root)
  const others = receipts.filter((other) => other.file !== file.path)
  const earlier = pointsTo(root, file.path) ? receipts.find((other) => other.file === file.path) : undefined
  const folders = ancestorsOf(parentOf(file.path)).filter((folder) => !fs.existsSync(folder))
  const addedVersion = VERSIONED.includes(agent) && file.values.version === undefined
  const receipt = { blanks: file.blanks(), folders, addedVersion, ...earlier, agent, file: file.path, way }
  const elsewhere = scope === 'user' ? others.filter((other) => other.agent === agent).map((other) => other.file) : []
  const draft = {
    machine,
    scope,
    file,
    receipt,
    neighbours: readable([...machine.settingsFiles(agent), ...elsewhere], file),
  }
  refuseBothWays(draft)

  const isMarketplaceUsed = others.some((other) => other.way === 'mods')
  const where = scope === 'user' ? 'all your projects' : machine.show(machine.project ?? '')
  return {
    heading: `Jackline ${VERSION} for ${[TITLES[agent], version].join(' ').trim()}, as ${way}, in ${where}`,
    steps: [
      { what: `Copy this build to ${machine.show(root)}`, run: () => copyBuild(root) },
      { run: () => writeReceipts(root, [...others, receipt]) },
      ...(way === 'mods' ? modSteps(draft, request.mods) : hookSteps(draft, version)),
      ...(agent === 'claude' && way === 'hooks' && !isMarketplaceUsed ? removingMarketplace(machine) : []),
    ],
    closing: [outcomeOf(draft), `Prove it with: ${commandFor(machine)} doctor`],
  }
}

function outcomeOf({ machine, file, neighbours, receipt: { agent } }: Draft): string {
  const [title, shown] = [TITLES[agent], machine.show(file.path)]
  if (file.hasComments && !READS_COMMENTS.includes(agent))
    return `Installed, but NOT protected yet: ${title} ignores all of ${shown} while it has comments. They were kept; take them out.`
  const disabling = [file, ...neighbours].find(({ values }) => values.disableAllHooks === true)
  return disabling
    ? `Installed, but NOT protected where ${machine.show(disabling.path)} applies: it sets disableAllHooks.`
    : `Installed. It applies to each ${title} that starts from now on.`
}

/** The package that is running may be in a cache that is about to go. */
function commandFor({ launcher }: Machine): string {
  return isOnPath('jackline') && process.env.npm_command !== 'exec'
    ? 'jackline'
    : shellLine(['node', launcher], PLATFORM === 'windows')
}

function wayFor({ agent, wantsHooks, mods }: Request, version: string | undefined): Way {
  const unknown = mods.find((mod) => mod !== MARKETPLACE && !modNames().includes(mod))
  if (unknown !== undefined) throw new Error(`there is no mod ${unknown}; the mods are ${modNames().join(', ')}`)
  if (agent === 'claude' && !wantsHooks && version === undefined)
    throw new Error(`${NO_CLAUDE}, or use --hooks, which needs none, or --agent for another agent`)
  if (!wantsHooks && version !== undefined && isAtLeast(version, FOR_MODS)) return 'mods'
  if (mods.length > 0)
    throw new Error(
      `mods need Claude Code ${FOR_MODS} or later and no --hooks; name none, and the hooks run every guard`,
    )
  return 'hooks'
}

/** What the agent cannot read starts nothing, and is for `doctor` to name. */
function readable(paths: readonly string[], except: SettingsFile): SettingsFile[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return path === except.path ? [] : new SettingsFile(path)
    } catch {
      return []
    }
  })
}

/** The other way is replaced in the file itself. What is elsewhere, or was written by hand, is the user's to remove. */
function refuseBothWays({ machine, file, neighbours, receipt: { way } }: Draft): void {
  for (const other of [file, ...neighbours]) {
    const hooks = hooksIn(other).filter(({ part }) => part !== undefined)
    const refuse = (what: string, fix: string): never => {
      throw new Error(`${other.path} has ${what}, and every guard would run twice; ${fix} first`)
    }
    if (hooks.some(({ isInstalled }) => !isInstalled)) refuse('a Jackline hook written by hand', 'remove it')
    if (way === 'mods' && other !== file && hooks.length > 0) refuse("Jackline's hooks", 'run jackline uninstall there')
    if (way === 'mods' || !modsIn(other).some(([, isEnabled]) => isEnabled)) continue
    if (!hasInstalledMarketplace(other, machine.root))
      refuse("Jackline's mods", `run claude plugin marketplace remove ${MARKETPLACE}`)
    if (other !== file) refuse("Jackline's mods", 'run jackline uninstall there')
  }
}

function modSteps({ machine, file, receipt }: Draft, named: readonly string[]): Step[] {
  const mods = named.length === 0 || named.includes(MARKETPLACE) ? modNames() : [...new Set(named)]
  const hadHooks = hooksIn(file).some(({ isInstalled }) => isInstalled)
  dropHooks(file, receipt.blanks)
  putMods(file, mods, machine.root)
  const commands = [['marketplace', 'add', machine.root], ...mods.map((mod) => ['install', `${mod}@${MARKETPLACE}`])]
  return [
    { what: `Install ${mods.join(', ')} through claude plugin`, run: () => changePlugins(commands, machine) },
    ...saving(
      file,
      ['name the marketplace and enable the mods', ...(hadHooks ? ["remove Jackline's hooks"] : [])],
      machine,
    ),
  ]
}

function hookSteps({ machine, scope, file, neighbours, receipt }: Draft, version: string | undefined): Step[] {
  const { agent, blanks } = receipt
  const entries = hookEntries(agent, scope, machine, version)
  const changes = [`start Jackline on ${Object.keys(entries).join(', ')}`]
  if (hasInstalledMarketplace(file, machine.root)) {
    dropMods(file, blanks)
    changes.push("remove Jackline's mods")
  }
  if (VERSIONED.includes(agent) && file.values.version === undefined) file.put(['version'], 1)
  putHooks(file, entries, blanks)
  const hasNone = [file, ...neighbours].every(({ values }) => values.statusLine === undefined)
  if (agent === 'claude' && (hasNone || hasInstalledStatusLine(file))) {
    file.put(['statusLine'], { ...fieldsOf(file.values.statusLine), ...statusLineEntry(machine) })
    changes.push('set the status line')
  }
  const steps = saving(file, changes, machine)
  if (agent !== 'codex') return steps
  const config = codexConfig(machine)
  putTrust(config, file)
  return [...steps, ...saving(config, ['mark these hooks as trusted, or Codex would skip them'], machine)]
}
