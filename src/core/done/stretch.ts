// Calls in a row that may write share one scan before them and one after, so that none of them waits for git.
// A change between the two is the agent's unless its time falls between the calls.

import { ancestorsOf, isWithin } from '../paths.ts'
import { type Gate, projectOf } from './gate.ts'
import type { Baseline, Window } from './ledger.ts'
import type { Change, Tree } from './tree.ts'

/** A file's time comes from a clock that ticks this seldom. */
const TICK_MS = 12
/** Some file systems keep only even seconds. */
const COARSE_TICK_MS = 2_000
const MOST_WINDOWS = 200

/** Returns the time of the scan that a call beginning now is compared with. */
export async function joinStretch(gate: Gate, tree: Tree): Promise<number> {
  const { baseline, windows } = await gate.ledger()
  if (baseline?.root === tree.root && windows.length < MOST_WINDOWS) return baseline.atMs
  await settleStretch(gate)
  const atMs = gate.host.now()
  await gate.record({ kind: 'scanned', root: tree.root, atMs, scan: await tree.scan().catch(() => undefined) })
  return atMs
}

/** Records what the calls that have ended changed. The next call starts a new stretch. */
export async function settleStretch(gate: Gate): Promise<void> {
  const { baseline, baselines, windows } = await gate.ledger()
  if (!baseline && windows.length === 0) return
  const [ended, scans] = [[...windows], [...baselines.values()]]
  for (const before of scans) {
    const own = ended.filter(({ sinceMs }) => sinceMs === before.atMs)
    if (own.length === 0) continue
    const found = await newsSince(before, gate).catch(() => [])
    const verdicts = await Promise.all(found.map((change) => isOwn(change, before, own, gate)))
    const changes = found.filter((_, at) => verdicts[at])
    if (changes.length > 0) await gate.record({ kind: 'changed', changes })
  }
  await gate.record({ kind: 'settled', calls: ended.map(({ fromMs }) => fromMs) })
}

export async function hasChangedSince(paths: readonly string[], sinceMs: number, { host }: Gate): Promise<boolean> {
  const infos = await Promise.all(paths.map((path) => host.stat(path)))
  return infos.some((info) => info && latestOf(info.modifiedMs) >= sinceMs)
}

async function newsSince({ root, scan, recorded = {}, isOvertaken }: Baseline, gate: Gate): Promise<Change[]> {
  if (!scan) return []
  const { tree } = await projectOf(gate, root)
  const news = (await tree.changesSince(scan))
    .map((change) => ({ ...change, from: recorded[change.path] ?? change.from }))
    .filter(({ from, to }) => from !== to)
  return isOvertaken ? tree.withoutBrought(news, undefined) : news
}

async function isOwn({ path }: Change, before: Baseline, windows: readonly Window[], { host }: Gate): Promise<boolean> {
  // The nearest folder with a new time tells when a file went, or when one came that kept an older time.
  for (const place of ancestorsOf(path).filter((one) => isWithin(one, before.root))) {
    const atMs = (await host.stat(place))?.modifiedMs
    if (atMs === undefined || latestOf(atMs) < before.atMs) continue
    return windows.some(({ fromMs, toMs }) => latestOf(atMs) >= fromMs && atMs < toMs + 1) || atMs > host.now() + 1
  }
  // A command such as `cp -p` leaves no new time at all, and an editor does.
  return true
}

function latestOf(modifiedMs: number): number {
  return modifiedMs + (modifiedMs % 1_000 === 0 ? COARSE_TICK_MS : TICK_MS)
}
