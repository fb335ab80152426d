// `jackline undo` and `/undo-shell`.

import { mapInParallel } from '../batches.ts'
import { ignore, messageOf } from '../errors.ts'
import type { FileInfo } from '../host.ts'
import { ancestorsOf, child, fromNative, isWithin, resolveFrom } from '../paths.ts'
import { writeLog } from '../state/log.ts'
import { HOUR_MS, MINUTE_MS } from '../text/time.ts'
import type { Workplace } from '../workplace.ts'
import { type Described, describeList, describeRestoration, summaryOf } from './describe.ts'
import type { SavedEntry } from './format.ts'
import { realPathOf } from './real-path.ts'
import { type Choice, hasChanges, restore } from './restore.ts'
import { entriesOf, type Listed, listSnapshots, openSnapshot } from './store.ts'
import { shownIn } from './wording.ts'

export const UNDO_LIMIT_MS = 10 * MINUTE_MS

export interface UndoRequest {
  /** An ID, paths, or an ID and then paths. */
  readonly words: readonly string[]
  readonly isList: boolean
  readonly to: string | undefined
  readonly isConfirmed: boolean
}

/** Shows what a restore would do and says whether to do it. Undefined when nobody can be asked. */
export type Confirm = (preview: string) => Promise<boolean | undefined>

const ID = /^[0-9a-f]{8}$/

export async function undo(request: UndoRequest, workplace: Workplace, confirm: Confirm): Promise<Described> {
  const { state } = workplace
  const [first = ''] = request.words
  const named = (await listSnapshots(state)).find(({ id }) => id === first)
  const ofProject = await snapshotsHere(workplace)
  if (request.isList && request.words.length === 0) {
    const opened = await mapInParallel(ofProject, 16, (listed) =>
      openSnapshot(state, listed).catch((error: unknown) => ({ ...listed, error: messageOf(error) })),
    )
    return describeList(opened, workplace.project)
  }

  const { places, disk } = workplace.inspection
  // No shell has read the words of a slash command.
  const resolved = (word: string): string =>
    resolveFrom(
      places.cwd,
      fromNative(word, disk.platform).replace(/^~(?=\/|$)/, (tilde) => places.home ?? tilde),
    )
  if (request.to === '' || request.words.includes('')) throw new Error('an empty word names no snapshot and no path')
  const choice: Choice = {
    paths: request.words.slice(named ? 1 : 0).map(resolved),
    to: request.to === undefined ? undefined : await realPathOf(resolved(request.to), disk),
  }
  const listed = named ?? (await newestWith(choice.paths, ofProject, workplace))
  if (!listed) throw new Error(nothingFound(request.words, choice, ofProject, workplace.project))
  const snapshot = await openSnapshot(state, listed)

  if (request.isList || !request.isConfirmed) {
    const planned = await restore(snapshot, choice, false, workplace)
    const preview = describeRestoration(planned, workplace)
    if (request.isList || !hasChanges(planned)) return preview
    const answer = await confirm(preview.text)
    if (answer === undefined) return { ...preview, text: `${preview.text}\nNothing was changed. Add --yes to restore.` }
    if (!answer) return { ...preview, text: 'Nothing was changed.' }
  }
  // The disk may have changed while the question was open.
  const done = await restore(snapshot, choice, true, await workplace.lookAgain(UNDO_LIMIT_MS))
  if (hasChanges(done)) {
    const what = await workplace.hideKept(summaryOf(done)).catch(ignore)
    await writeLog(state, {
      project: snapshot.project,
      event: 'undo',
      command: snapshot.command,
      what,
      snapshot: snapshot.id,
    })
  }
  return describeRestoration(done, workplace)
}

/** Outside a repository, and in a submodule or a linked worktree, the project is the nearest folder above that a conversation has saved something in. */
async function snapshotsHere({ state, project, inspection }: Workplace): Promise<Listed[]> {
  const isRepository = (await inspection.repositoryAt(project))?.gitDir === child(project, '.git')
  for (const folder of isRepository ? [project] : ancestorsOf(project)) {
    if (folder !== project && isWithin(inspection.places.home ?? folder, folder)) break
    const listed = await listSnapshots(state, folder)
    if (listed.length > 0) return listed
  }
  return []
}

/** With no paths, the newest loss. With some, the version of them before the one that is there. */
async function newestWith(
  paths: readonly string[],
  listed: readonly Listed[],
  { state, inspection }: Workplace,
): Promise<Listed | undefined> {
  if (paths.length === 0) return listed.find(({ kind }) => kind === 'command' || kind === 'turn')
  let [same, earlier]: (Listed | undefined)[] = []
  for (const one of listed.filter(({ kind }) => kind !== 'undo')) {
    const entries = await openSnapshot(state, one)
      .then((snapshot) => entriesOf(state, snapshot))
      .catch(() => [])
    const held = entries.filter(({ path, archive }) => archive && paths.some((named) => isWithin(path, named)))
    if (!paths.every((named) => held.some(({ path }) => isWithin(path, named)))) continue
    const present = await Promise.all(held.map(({ path }) => inspection.disk.stat(path)))
    const hasRestoredTime = held.some(
      ({ kind, modifiedMs }, at) => kind === 'file' && (present[at]?.modifiedMs ?? 0) < modifiedMs,
    )
    if (held.some((entry, at) => !isVersion(present[at], entry))) earlier ??= one
    // It has been restored already if its time was cut to the second, or it is an older version than the newest.
    else if (!same && (earlier || hasRestoredTime)) return one
    else same ??= one
    if (earlier && (same || one.timeMs < earlier.timeMs - HOUR_MS)) break
  }
  return earlier ?? same
}

/** A restored file has its old time to the second. */
function isVersion(present: FileInfo | undefined, { kind, size, modifiedMs }: SavedEntry): boolean {
  if (present?.kind !== kind || kind !== 'file') return present?.kind === kind
  return (
    present.size === size && [modifiedMs, modifiedMs - (modifiedMs % 1000)].includes(Math.floor(present.modifiedMs))
  )
}

function nothingFound(
  [first = '']: readonly string[],
  { paths }: Choice,
  listed: readonly Listed[],
  project: string,
): string {
  if (ID.test(first)) return `there is no snapshot ${first}; --list shows those of this project`
  if (paths.length > 0)
    return `no snapshot of this project holds ${paths.map((path) => shownIn(project, path)).join(' and ')}`
  const checkpoint = listed.find(({ kind }) => kind === 'checkpoint')
  const hint = checkpoint ? `; to look for what is missing since the last checkpoint, name it: ${checkpoint.id}` : ''
  return `no loss is recorded for ${project}${hint}`
}
