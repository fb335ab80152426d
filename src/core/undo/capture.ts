import type { Workplace } from '../workplace.ts'
import { Draft } from './draft.ts'
import type { SavedRepository, Snapshot } from './format.ts'
import { objectsOf, packObjects } from './git-pack.ts'
import type { Plan } from './plan.ts'
import { someOf } from './wording.ts'

/** Stores what a plan names. */
export function capture(
  plan: Omit<Plan, 'gap'>,
  about: Pick<Snapshot, 'kind' | 'command' | 'holds'>,
  workplace: Workplace,
): Promise<Snapshot> {
  return Draft.write(workplace, async (draft) => {
    const repositories: SavedRepository[] = []
    for (const gitPlan of plan.repositories) {
      const { root, gitDir } = gitPlan.repository
      repositories.push({ root, gitDir, ...gitPlan.saved, pack: await packObjects(gitPlan, draft) })
    }
    const leftOut = someOf(plan.leftOut, workplace.project) || undefined
    return { ...about, entries: await draft.addEntries(plan.entries), repositories, leftOut }
  })
}

export function isEmpty({ entries, repositories }: Plan): boolean {
  return entries.length === 0 && repositories.every((gitPlan) => objectsOf(gitPlan).length === 0)
}
