import { child } from '../paths.ts'
import { MB } from '../policy/options.ts'
import { asLines } from '../shell/stream.ts'
import { formatBytes } from '../text/numbers.ts'
import type { Workplace } from '../workplace.ts'
import { Draft } from './draft.ts'
import type { SavedRepository, Snapshot } from './format.ts'
import type { GitPlan } from './git-plan.ts'
import { alsoReading, runGit } from './git-run.ts'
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
      const limit = about.kind === 'undo' ? Number.POSITIVE_INFINITY : (await workplace.settings()).snapshotLimitMb * MB
      repositories.push({ root, gitDir, ...gitPlan.saved, pack: await packObjects(gitPlan, limit, draft) })
    }
    const leftOut = someOf(plan.leftOut, workplace.project) || undefined
    return { ...about, entries: await draft.addEntries(plan.entries), repositories, leftOut }
  })
}

export function isEmpty({ entries, repositories }: Plan): boolean {
  return entries.length === 0 && repositories.every((gitPlan) => objectsOf(gitPlan).length === 0)
}

/** The commits, tags and staged contents that must outlive `git gc`. */
function objectsOf({ saved, index }: GitPlan): string[] {
  const { head = 'refs/', refs, stashes, remoteTips, strays } = saved
  const staged = [...index.values()].flat().flatMap((line) => /^1[02]0\d+ (\w+)/.exec(line)?.[1] ?? [])
  const tips = [...refs, ...stashes.filter(({ isLost }) => isLost), ...remoteTips].map(({ id }) => id)
  return [...new Set([...tips, ...strays, ...(head.startsWith('refs/') ? [] : [head]), ...staged])]
}

async function packObjects(gitPlan: GitPlan, limitBytes: number, draft: Draft): Promise<string | undefined> {
  const { workplace } = draft
  const { repository, keepers } = gitPlan
  const wanted = objectsOf(gitPlan)
  if (wanted.length === 0) return undefined
  return workplace.state.withWorkFolder(async (folder) => {
    // Git writes its temporary files among its objects, so it is given a folder of ours for those.
    const env = { GIT_OBJECT_DIRECTORY: folder, ...alsoReading(child(repository.commonDir, 'objects')) }
    const stdin = asLines([...wanted, ...keepers.map((id) => `^${id}`)])
    const args = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '--quiet', '--revs', child(folder, 'pack/pack')]
    await workplace.host.makeFolder(child(folder, 'pack'))
    const name = `pack/pack-${(await runGit(repository, args, workplace, { stdin, env })).trim()}`
    const bytes = (await workplace.host.stat(child(folder, `${name}.pack`)))?.size ?? 0
    if (bytes > limitBytes) {
      throw new Error(`its ${formatBytes(bytes)} of commits are over the snapshot limit of ${formatBytes(limitBytes)}`)
    }
    return draft.addArchive(folder, [`${name}.pack`, `${name}.idx`])
  })
}
