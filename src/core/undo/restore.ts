// Nothing is touched until the snapshot is known to be whole, and what the restore would overwrite is saved.

import { groupBy } from '../batches.ts'
import { ancestorsOf, isWithin } from '../paths.ts'
import { counted } from '../text/numbers.ts'
import type { Workplace } from '../workplace.ts'
import { capture } from './capture.ts'
import { applyFileChanges, type FileChange, fileChanges, obstacleAbove, placed, stage } from './file-changes.ts'
import type { SavedEntry, SavedRepository, Snapshot } from './format.ts'
import { type GitChanges, gitChanges, indexChangesOnly } from './git-changes.ts'
import type { GitPlan } from './git-plan.ts'
import { restoreGitState, restoreObjects } from './git-restore.ts'
import { indexLines, refsOf } from './git-state.ts'
import { absent, stateAt, treeAt } from './inventory.ts'
import { entriesOf, verify } from './store.ts'
import { isGone } from './vanished.ts'
import { shownIn, someOf } from './wording.ts'

export interface Choice {
  /** None means all of it. */
  readonly paths: readonly string[]
  /** A folder to put the files in, instead of their own places. */
  readonly to: string | undefined
}

export interface Restoration {
  readonly snapshot: Snapshot
  readonly files: readonly FileChange[]
  readonly git: readonly GitChanges[]
  /** Those whose commits, stashes or index this restore leaves out. */
  readonly untouched: readonly SavedRepository[]
  readonly isApplied: boolean
  /** The snapshot of what it overwrote. */
  readonly undo?: Snapshot | undefined
}

export async function restore(
  snapshot: Snapshot,
  choice: Choice,
  isApplied: boolean,
  workplace: Workplace,
): Promise<Restoration> {
  await verify(snapshot, workplace)
  const chosen = await chosenEntries(snapshot, choice, workplace)
  const entries = chosen.filter(({ followsHead }) => !followsHead || choice.paths.length > 0)
  return workplace.state.withWorkFolder(async (staging) => {
    const archives = [...chosen.map(({ archive }) => archive), ...snapshot.repositories.map(({ pack }) => pack)]
    await stage(archives, staging, workplace)

    const git: GitChanges[] = []
    const byRepository = groupBy(entries, ({ path }) => nearest(snapshot.repositories, path))
    for (const saved of choice.to === undefined ? snapshot.repositories : []) {
      const repository = await workplace.inspection.repositoryAt(saved.root, saved.gitDir)
      if (!repository) continue
      const inside = byRepository.get(saved) ?? []
      git.push(
        choice.paths.length > 0
          ? await indexChangesOnly(repository, saved, inside)
          : await gitChanges(repository, saved, { snapshot, entries: inside, staging }, workplace),
      )
    }
    const removals = git.flatMap(({ repository, removals }) => withFoldersAbove(removals, repository.root))
    const known = new Set(entries.map(({ path }) => path))
    const checkouts = new Set(git.flatMap(({ checkouts }) => checkouts))
    const following = chosen.filter(({ path }) => checkouts.has(path))
    const placements = [...entries, ...following, ...removals.filter((path) => !known.has(path)).map(absent)]
      .map((entry) => placed(entry, snapshot.project, choice.to))
      .filter(({ to }) => to !== choice.to)
    const files = await fileChanges(placements, staging, workplace)
    const untouched = snapshot.repositories.filter(
      (saved) => saved.pack && choice.paths.length === 0 && !git.some((changes) => changes.saved === saved),
    )
    const restoration = { snapshot, files, git, untouched, isApplied }
    if (!isApplied) return restoration

    for (const changes of git) await restoreObjects(changes, staging, workplace)
    const isUndoable =
      choice.to === undefined ? hasChanges(restoration) : files.some(({ action }) => action === 'replace')
    const undo = isUndoable ? await savePresent(restoration, workplace) : undefined
    await applyFileChanges(files, staging, workplace)
    const isRestored = new Set(following.map(({ path }) => path))
    for (const changes of git) {
      await restoreGitState(
        { ...changes, checkouts: changes.checkouts.filter((path) => !isRestored.has(path)) },
        workplace,
      )
    }
    return { ...restoration, undo }
  })
}

export function hasChanges({ files, git }: Restoration): boolean {
  return (
    files.length > 0 ||
    git.some(({ refs, head, lostStashes, index }) => head || refs.length + lostStashes.length + index.size > 0)
  )
}

async function chosenEntries(snapshot: Snapshot, { paths, to }: Choice, workplace: Workplace): Promise<SavedEntry[]> {
  const all = await entriesOf(workplace.state, snapshot)
  const held = all.filter(({ kind, archive }) => archive || (kind === 'absent' && to === undefined))
  const unheld = paths.find((path) => !held.some((entry) => isWithin(entry.path, path)))
  if (unheld !== undefined)
    throw new Error(`snapshot ${snapshot.id} does not hold ${shownIn(snapshot.project, unheld)}`)
  if (paths.length > 0) {
    return held.filter(({ path, kind }) =>
      paths.some((named) => isWithin(path, named) || (kind === 'folder' && isWithin(named, path))),
    )
  }
  if (to !== undefined || snapshot.kind === 'command' || snapshot.kind === 'undo') return held
  // Files that were only edited since are the turn's work, and stay.
  const gone = await Promise.all(held.map((entry) => isGone(entry, workplace.inspection.disk)))
  return held.filter((_, at) => gone[at])
}

function nearest(repositories: readonly SavedRepository[], path: string): SavedRepository | undefined {
  return repositories
    .filter(({ root }) => root !== path && isWithin(path, root))
    .sort((a, b) => b.root.length - a.root.length)[0]
}

/** Git removes a folder along with its last file. */
function withFoldersAbove(paths: readonly string[], root: string): string[] {
  return [...new Set(paths.flatMap(ancestorsOf))].filter((path) => path !== root && isWithin(path, root))
}

async function savePresent({ snapshot, files, git }: Restoration, workplace: Workplace): Promise<Snapshot> {
  const { disk } = workplace.inspection
  const entries = new Map<string, SavedEntry>()
  const add = (some: readonly SavedEntry[]): void => {
    for (const entry of some) entries.set(entry.path, entry)
  }
  for (const path of [...files.map(({ to }) => to), ...git.flatMap(({ checkouts }) => checkouts)]) {
    if (entries.has(path)) continue
    const obstacle = await obstacleAbove(path, disk)
    add(obstacle ? await stateAt(obstacle, disk) : [...(await stateAt(path, disk)), ...(await treeAt(path, disk))])
  }

  const repositories: GitPlan[] = []
  for (const { repository, refs, head, index: changed } of git) {
    const index = await indexLines(repository, [...changed.keys()])
    for (const [path, lines] of index) {
      const [entry = absent(path)] = entries.has(path) ? [entries.get(path)] : await stateAt(path, disk)
      add([{ ...entry, index: lines }])
    }
    const moved = refs.flatMap(({ name, from }) => (from ? { name, id: from, config: [] } : []))
    const lasting = [...(await refsOf(repository))].filter(([name]) => !moved.some((ref) => ref.name === name))
    const saved = { head: head?.from, refs: moved, stashes: [], remoteTips: [], strays: [] }
    repositories.push({
      repository,
      saved,
      index,
      markers: [],
      keepers: [...lasting.map(([, id]) => id), ...refs.map(({ id }) => id)],
    })
  }

  const overwritten = [...entries.values()].filter(({ kind }) => kind === 'file' || kind === 'link')
  const holds =
    someOf(
      overwritten.map(({ path }) => path),
      workplace.project,
    ) || `the absence of ${counted(entries.size, 'path')}`
  const about = { kind: 'undo', command: `jackline undo ${snapshot.id}`, holds } as const
  return capture({ entries: [...entries.values()], repositories, leftOut: [] }, about, workplace)
}
