// The net under programs that cannot be read: the project's irreplaceable files, as they were when a turn began.

import { isTracked } from '../guard/git/status.ts'
import { isKeepsake } from '../guard/losses/replaceable.ts'
import { Survey } from '../guard/losses/survey.ts'
import { ancestorsOf, isWithin, parentOf } from '../paths.ts'
import { MB } from '../policy/options.ts'
import { formatBytes } from '../text/numbers.ts'
import { DAY_MS } from '../text/time.ts'
import { ProgramFailed, type Workplace } from '../workplace.ts'
import { Draft } from './draft.ts'
import type { SavedEntry, Snapshot } from './format.ts'
import { bytesOf, entryOf, fitting, isNameable } from './inventory.ts'
import { entriesOf, listSnapshots, missingPart, openSnapshot } from './store.ts'
import { someOf } from './wording.ts'

export interface Checkpoint {
  readonly snapshot: Snapshot
  /** Every irreplaceable file, saved or not. A folder among them is one that was not searched. */
  readonly entries: readonly SavedEntry[]
}

/** A file written this close to a checkpoint may have been written again with no change to its time. */
const CLOCK_TICK_MS = 20
/** Among more files than this, only secrets and databases are watched for a change of mode. */
const MOST_WATCHED = 1_000

/** Returns the newest one again if nothing has changed, and undefined if there is nothing to save. */
export async function takeCheckpoint(workplace: Workplace): Promise<Snapshot | undefined> {
  const { project } = workplace
  const startedMs = workplace.host.now()
  const [{ files, unsearched, changed }, previous, settings] = await Promise.all([
    irreplaceableIn(workplace),
    newestCheckpoint(workplace),
    workplace.settings(),
  ])
  if (files.length + unsearched.length === 0) return undefined
  const limit = settings.checkpointLimitMb * MB
  const rankOf = ({ path }: SavedEntry): number => (isKeepsake(path) || changed.has(path) ? 0 : 1)
  const { kept, leftOut } = fitting(await withModes(files, workplace), limit, rankOf)

  const before = new Map(previous?.entries.map((entry) => [entry.path, entry]))
  const unchanged = ({ path, size, modifiedMs, mode, privateFolder }: SavedEntry): SavedEntry | undefined => {
    const old = before.get(path)
    const tick = modifiedMs % 1000 === 0 ? 2_000 : CLOCK_TICK_MS
    const isRacy = Math.abs(modifiedMs - (previous?.snapshot.timeMs ?? 0)) < tick
    const isAsOpen = old?.mode === mode && old?.privateFolder === privateFolder
    return old?.size === size && old.modifiedMs === modifiedMs && isAsOpen && !isRacy ? old : undefined
  }
  const reused = kept.flatMap((entry) => (unchanged(entry)?.archive ? (before.get(entry.path) ?? []) : []))
  const fresh = kept.filter((entry) => !unchanged(entry)?.archive)
  const unsaved = [...leftOut, ...unsearched]
  const isSame =
    fresh.length === 0 && reused.length + unsaved.length === before.size && unsaved.every((entry) => unchanged(entry))
  // One that is about to expire is written again, which costs only its list.
  const isRecent = startedMs - (previous?.snapshot.timeMs ?? 0) < (settings.keepDays * DAY_MS) / 2
  if (isSame && isRecent) return previous?.snapshot

  return Draft.write(workplace, async (draft) => {
    const stored = await draft.addEntries(fresh, (batch, error) => salvage(batch, error, draft))
    const entries = [...reused, ...stored, ...unsaved]
    const pathsOf = (some: readonly SavedEntry[]): string[] =>
      some.map(({ path, kind }) => (kind === 'folder' ? `${path}/` : path))
    const tooLarge = leftOut.filter(isNameable)
    const gaps: [readonly SavedEntry[], string][] = [
      [leftOut.filter((entry) => !isNameable(entry)), 'a name that is not UTF-8'],
      [tooLarge, `${formatBytes(bytesOf(tooLarge))} beyond the limit of ${formatBytes(limit)}`],
      [unsearched, 'too many files to search'],
      [stored.filter(({ archive }) => !archive), 'could not be read'],
    ]
    const reasons = gaps.flatMap(([some, why]) => (some.length > 0 ? `${someOf(pathsOf(some), project)} (${why})` : []))
    return {
      kind: 'checkpoint',
      holds: someOf(pathsOf(entries.filter(({ archive }) => archive)), project),
      leftOut: reasons.join('; ') || undefined,
      entries,
      sharing: previous?.snapshot,
    }
  })
}

export async function openCheckpoint({ state }: Workplace, name: string): Promise<Checkpoint> {
  const snapshot = await openSnapshot(state, { name, id: name })
  return { snapshot, entries: await entriesOf(state, snapshot) }
}

async function newestCheckpoint(workplace: Workplace): Promise<Checkpoint | undefined> {
  const { state, project } = workplace
  const newest = (await listSnapshots(state, project)).find(({ kind }) => kind === 'checkpoint')
  const checkpoint = newest && (await openCheckpoint(workplace, newest.name).catch(() => undefined))
  return checkpoint && !(await missingPart(state, checkpoint.snapshot.parts)) ? checkpoint : undefined
}

async function irreplaceableIn({
  inspection,
  project,
}: Workplace): Promise<{ files: SavedEntry[]; unsearched: SavedEntry[]; changed: Set<string> }> {
  const items = (await new Survey(inspection, [project]).under(project)).filter((item) => item.kind === 'file')
  const entries = await Promise.all(
    items.map(async ({ path }) => {
      const info = await inspection.disk.stat(path)
      return (info && entryOf(path, info)) ?? []
    }),
  )
  return {
    files: entries.flat().filter(({ kind }) => kind === 'file'),
    unsearched: entries.flat().filter(({ kind }) => kind === 'folder'),
    changed: new Set(items.filter(isTracked).map(({ path }) => path)),
  }
}

/** A file must not come back more open than it was, and `chmod` does not change its time. */
async function withModes(files: readonly SavedEntry[], { host, project }: Workplace): Promise<SavedEntry[]> {
  const upFrom = (folder: string): string[] => ancestorsOf(folder).filter((at) => isWithin(parentOf(at), project))
  const watched = files.filter(({ path }) => files.length <= MOST_WATCHED || isKeepsake(path)).map(({ path }) => path)
  const folders = [...new Set(files.map(({ path }) => parentOf(path)))].flatMap(upFrom)
  const paths = [...new Set([...watched, ...folders])]
  const modes = new Map((await host.details(paths)).map((details, at) => [paths[at], details?.mode]))
  const closed = new Set(folders.filter((folder) => ((modes.get(folder) || 0o777) & 0o077) === 0))
  return files.map((entry) => ({
    ...entry,
    mode: modes.get(entry.path),
    privateFolder: closed.size > 0 ? upFrom(parentOf(entry.path)).find((folder) => closed.has(folder)) : undefined,
  }))
}

/** One file that is locked, closed or being written must not cost the rest their cover. Halving finds it. */
async function salvage(batch: readonly SavedEntry[], error: unknown, draft: Draft): Promise<SavedEntry[]> {
  const isAboutFile = /changed as we read|shrank|No such file|Permission denied|Couldn't open|Cannot (?:open|stat)/
  if (!(error instanceof ProgramFailed) || !isAboutFile.test(error.stderr)) throw error
  if (batch.length === 1) return [...batch]
  const named = batch.filter(({ path }) => error.stderr.includes(`${path}: `))
  const rest = batch.filter((entry) => !named.includes(entry))
  const half = Math.ceil(batch.length / 2)
  const groups = named.length > 0 ? [rest] : [batch.slice(0, half), batch.slice(half)]
  const saved = [named]
  for (const group of groups) saved.push(await draft.addEntries(group, (some, again) => salvage(some, again, draft)))
  return saved.flat()
}
