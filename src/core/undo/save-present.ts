import { counted } from '../text/numbers.ts'
import type { Workplace } from '../workplace.ts'
import { capture } from './capture.ts'
import type { FileChange } from './file-changes.ts'
import type { SavedEntry, Snapshot } from './format.ts'
import type { GitChanges } from './git-changes.ts'
import type { GitPlan } from './git-plan.ts'
import { indexLines, refsOf } from './git-state.ts'
import { absent, displacedAt, stateAt } from './inventory.ts'
import { someOf } from './wording.ts'

/** Saves all that a restore is about to change, whatever its size, so that the restore can be undone. */
export async function savePresent(
  snapshot: Snapshot,
  files: readonly FileChange[],
  git: readonly GitChanges[],
  workplace: Workplace,
): Promise<Snapshot> {
  const { disk } = workplace.inspection
  const entries = new Map<string, SavedEntry>()
  const add = (some: readonly SavedEntry[]): void => {
    for (const entry of some) entries.set(entry.path, entry)
  }
  for (const path of [...files.map(({ to }) => to), ...git.flatMap(({ checkouts }) => checkouts)]) {
    if (!entries.has(path)) add(await displacedAt(path, disk))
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
