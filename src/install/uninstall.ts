import fs from 'node:fs'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { FOLDERS, type State } from '../core/state/state.ts'
import { codexConfig, dropTrust } from './codex-trust.ts'
import { hasCopy, removeCopy, removeIfEmpty } from './copy.ts'
import { dropHooks, dropMods, hasInstalledMarketplace, hooksIn, MARKETPLACE_PATH, pointsTo } from './entries.ts'
import { type Machine, type Scope, TITLES } from './machine.ts'
import { type Plan, removingMarketplace, type Step, saving } from './plan.ts'
import { type Receipt, readReceipts, writeReceipts } from './receipts.ts'
import { SettingsFile } from './settings-file.ts'

export interface Request {
  /** Undefined for every agent and every project. */
  readonly agent: Agent | undefined
  readonly scopes: readonly Scope[]
  readonly purges: boolean
}

export function planUninstall({ agent, scopes, purges }: Request, machine: Machine, state: State | undefined): Plan {
  const { root } = machine
  const chosen = agent && scopes.map((scope) => machine.hookFile(agent, scope))
  const all = installsOn(machine)
  const going = all.filter(({ file }) => chosen?.includes(file) ?? true)
  const staying = all.filter((install) => !going.includes(install) && pointsTo(root, install.file))

  const isLast = staying.length === 0
  const dropsMarketplace = (isLast || agent === 'claude') && !staying.some(({ way }) => way === 'mods')
  const deleting = { what: `Delete the installed copy in ${machine.show(root)}`, run: () => removeCopy(root) }
  const hasState = state !== undefined && fs.existsSync(state.root)
  const steps: Step[] = [
    ...removals(going, machine),
    ...(dropsMarketplace ? removingMarketplace(machine) : []),
    ...(hasCopy(root) ? [isLast ? deleting : { run: () => writeReceipts(root, staying) }] : []),
    ...(purges && hasState ? [purging(state, machine)] : []),
  ]
  const title = agent ? TITLES[agent] : 'any agent'
  return {
    heading: agent ? `Removing Jackline from ${title}` : 'Removing Jackline from every agent',
    steps,
    closing: [
      steps.some(({ what }) => what) ? 'Removed.' : `jackline install has added nothing for ${title} here.`,
      ...staying.map(
        (one) => `Still installed for ${TITLES[one.agent]} in ${machine.show(one.file)}; --all removes it.`,
      ),
      ...(hasState && !purges
        ? [`Snapshots and the log are kept in ${machine.show(state.root)}; --purge deletes them.`]
        : []),
    ],
  }
}

/** Also those whose receipt went with a deleted copy, since their hooks then block every call. */
function installsOn(machine: Machine): Receipt[] {
  const receipts = readReceipts(machine.root)
  const unknown = AGENTS.flatMap((agent) =>
    machine.scopes
      .map((scope) => machine.hookFile(agent, scope))
      .filter((file) => !receipts.some((receipt) => receipt.file === file) && pointsTo(machine.root, file))
      .map((file): Receipt => ({ agent, file, way: 'hooks', blanks: { '[]': '{}\n' }, folders: [] })),
  )
  return [...receipts, ...unknown]
}

function removals(receipts: readonly Receipt[], machine: Machine): Step[] {
  const config = receipts.some(({ agent }) => agent === 'codex') ? codexConfig(machine) : undefined
  const steps = receipts.flatMap(({ agent, file: path, way, blanks, addedVersion }) => {
    const file = new SettingsFile(path)
    const hasOtherSource = file.get(MARKETPLACE_PATH) !== undefined && !hasInstalledMarketplace(file, machine.root)
    if (config && agent === 'codex') dropTrust(config, file)
    if (!hasOtherSource && (way === 'mods' || file.get(MARKETPLACE_PATH))) dropMods(file, blanks)
    dropHooks(file, blanks)
    // Hooks that the user has added since need it.
    if (addedVersion && hooksIn(file).length === 0) file.drop(['version'], blanks)
    return saving(file, ["remove Jackline's entries"], machine)
  })
  const tidy = (): void => receipts.flatMap(({ folders }) => folders).forEach(removeIfEmpty)
  return [...steps, ...(config ? saving(config, ["remove the trust in Jackline's hooks"], machine) : []), { run: tidy }]
}

/** Only Jackline's own folders: JACKLINE_HOME may be a folder that holds other things too. */
function purging(state: State, machine: Machine): Step {
  const run = async (): Promise<void> => {
    for (const folder of FOLDERS) if (fs.existsSync(state.path(folder))) await state.host.removeTree(state.path(folder))
    removeIfEmpty(state.root)
  }
  return { what: `Delete all snapshots, logs and trust in ${machine.show(state.root)}, for good`, run }
}
