import fs from 'node:fs'
import { AGENTS, type Agent } from '../core/policy/locations.ts'
import { FOLDERS, type State } from '../core/state/state.ts'
import { codexConfig, dropTrust } from './codex-trust.ts'
import { removeCopy, removeIfEmpty } from './copy.ts'
import { dropHooks, dropMods, hasInstalledMarketplace, hooksIn, isInstalledIn, mentionsJackline } from './entries.ts'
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

export function planUninstall({ agent, scopes, purges }: Request, machine: Machine, state: State): Plan {
  const { root } = machine
  const receipts = readReceipts(root)
  const chosen = (agent ? [agent] : AGENTS).flatMap((one) => scopes.map((scope) => receiptFor(one, scope)))
  const going = agent ? chosen : [...receipts, ...chosen.filter((receipt) => !receipts.includes(receipt))]
  const staying = [
    ...receipts,
    ...AGENTS.map((one) => receiptFor(one, 'user')).filter((one) => !receipts.includes(one)),
  ].filter(({ file }) => !going.some((other) => other.file === file) && mentionsJackline(file))

  /** The entries are found without a receipt too, since a hook whose copy was deleted blocks every call. */
  function receiptFor(one: Agent, scope: Scope): Receipt {
    const file = machine.hookFile(one, scope)
    const unknown = { agent: one, file, way: 'hooks', blanks: { '[]': '{}\n' }, folders: [] } as const
    return receipts.find((receipt) => receipt.file === file) ?? unknown
  }

  const isUnused = staying.length === 0 && fs.existsSync(machine.launcher)
  const steps = [
    ...removals(going, machine),
    ...(staying.some(({ way }) => way === 'mods') || (agent && agent !== 'claude' && !isUnused)
      ? []
      : removingMarketplace(machine)),
    isUnused
      ? { what: `Delete the installed copy in ${machine.show(root)}`, run: () => removeCopy(root) }
      : { run: () => (receipts.length > 0 ? writeReceipts(root, staying) : undefined) },
    ...(purges && fs.existsSync(state.root) ? [purging(state, machine)] : []),
  ]
  const kept = `Snapshots and the log are kept in ${machine.show(state.root)}; --purge deletes them.`
  return {
    heading: `Removing Jackline from ${agent ? TITLES[agent] : 'every agent'}`,
    steps,
    closing: [
      steps.some(({ what }) => what)
        ? 'Removed.'
        : `jackline install has added nothing for ${agent ? TITLES[agent] : 'any agent'} here.`,
      ...staying.map(
        (other) => `Still installed for ${TITLES[other.agent]} in ${machine.show(other.file)}; --all removes it.`,
      ),
      ...(!purges && fs.existsSync(state.root) ? [kept] : []),
    ],
  }
}

function removals(receipts: readonly Receipt[], machine: Machine): Step[] {
  const config = receipts.some(({ agent }) => agent === 'codex') ? codexConfig(machine) : undefined
  const steps = receipts.flatMap(({ agent, file: path, blanks, addedVersion }) => {
    const file = new SettingsFile(path)
    if (!isInstalledIn(file, machine.root)) return []
    if (config && agent === 'codex') dropTrust(config, file)
    if (hasInstalledMarketplace(file, machine.root)) dropMods(file, blanks)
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
