import { mapInParallel } from '../batches.ts'
import { MB } from '../policy/options.ts'
import type { Folder, State } from '../state/state.ts'
import { DAY_MS, HOUR_MS } from '../text/time.ts'
import type { Workplace } from '../workplace.ts'
import type { Snapshot } from './format.ts'
import { type Listed, listSnapshots, openSnapshot } from './store.ts'

const LOG_DAYS = 90
const LAST_RUN = 'expired-at'

/** Removes what is too old, then what does not fit. It runs after a snapshot: hourly, or when the store is full. */
export async function expire(workplace: Workplace, newest: Snapshot): Promise<void> {
  const { state, host } = workplace
  const { keepDays, storeLimitMb } = await workplace.settings()
  const now = host.now()
  const parts = await state.list('parts')
  const sizes = new Map(parts.map(({ name, size }) => [name, size]))
  let total = parts.reduce((sum, { size }) => sum + size, 0)
  const sinceLastRun = now - Number((await state.read('work', LAST_RUN)) ?? 0)
  if (total <= storeLimitMb * MB && sinceLastRun >= 0 && sinceLastRun < Math.min(HOUR_MS, keepDays * DAY_MS)) return

  const oldestFirst = (await listSnapshots(state)).reverse()
  const needs = await mapInParallel(oldestFirst, 16, (listed) =>
    openSnapshot(state, listed).then(
      (snapshot) => Object.keys(snapshot.parts),
      // One that cannot be read may be a newer release's, so its own parts stay as long as it does.
      () => [...sizes.keys()].filter((name) => name.startsWith(listed.id)),
    ),
  )
  const users = new Map<string, number>()
  for (const name of needs.flat()) users.set(name, (users.get(name) ?? 0) + 1)

  const removePart = async (name: string): Promise<void> => {
    await host.remove(state.path('parts', name))
    total -= sizes.get(name) ?? 0
  }
  // A part that no manifest names may belong to a snapshot that is still being written.
  const isAbandoned = ({ name, modifiedMs }: (typeof parts)[number]): boolean =>
    !users.has(name) && modifiedMs < now - HOUR_MS
  for (const part of parts) {
    if (isAbandoned(part)) await removePart(part.name)
    else if (!users.has(part.name)) total -= part.size
  }

  const gone = new Set<Listed>()
  const removeWhile = async (isUnwanted: (listed: Listed) => boolean): Promise<void> => {
    for (const [at, listed] of oldestFirst.entries()) {
      if (gone.has(listed) || listed.timeMs >= newest.timeMs || !isUnwanted(listed)) continue
      gone.add(listed)
      await host.remove(state.path('snapshots', listed.name))
      for (const name of needs[at] ?? []) {
        users.set(name, (users.get(name) ?? 0) - 1)
        if (users.get(name) === 0) await removePart(name)
      }
    }
  }
  await removeWhile(({ timeMs }) => timeMs < now - keepDays * DAY_MS)

  // A turn may be counting on a project's newest checkpoint, so that stays, and takes no room from the losses.
  const checkpoints = oldestFirst.filter((listed) => listed.kind === 'checkpoint' && !gone.has(listed))
  const inUse = new Set(new Map(checkpoints.map((listed) => [listed.projectKey, listed])).values())
  const sparedParts = new Set(oldestFirst.flatMap((listed, at) => (inUse.has(listed) ? (needs[at] ?? []) : [])))
  const spared = [...sparedParts].reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0)
  const isInExcess = (listed: Listed): boolean => total - spared > storeLimitMb * MB && !inUse.has(listed)
  await removeWhile((listed) => listed.kind === 'checkpoint' && isInExcess(listed))
  // Only a new loss pushes out an old one.
  if (newest.kind === 'command') await removeWhile(isInExcess)

  await removeOlder(state, 'turns', now - keepDays * DAY_MS)
  await removeOlder(state, 'calls', now - keepDays * DAY_MS)
  await removeOlder(state, 'done', now - keepDays * DAY_MS)
  await removeOlder(state, 'log', now - LOG_DAYS * DAY_MS)
  await removeOlder(state, 'allowances', now - DAY_MS)
  await removeOlder(state, 'work', now - DAY_MS)
  await state.replace('work', LAST_RUN, String(now))
}

async function removeOlder(state: State, folder: Folder, thanMs: number): Promise<void> {
  for (const { name, kind, modifiedMs } of await state.list(folder)) {
    const path = state.path(folder, name)
    // Adding to a file does not change the time of its folder.
    const inside = kind === 'folder' ? [await state.host.stat(path), ...(await state.list(folder, name))] : []
    if (modifiedMs >= thanMs || inside.some((info) => (info?.modifiedMs ?? 0) >= thanMs)) continue
    await (kind === 'folder' ? state.host.removeTree(path) : state.host.remove(path))
  }
}
