import { child } from '../paths.ts'
import { asLines } from '../shell/stream.ts'
import type { Draft } from './draft.ts'
import type { GitPlan } from './git-plan.ts'
import { alsoReading, runGit } from './git-run.ts'
import { isBranch } from './git-state.ts'

/** The commits, tags and staged contents that must outlive `git gc`. */
export function objectsOf({ saved, index, objects = [] }: GitPlan): string[] {
  const { head, refs, stashes, remoteTips, strays } = saved
  const tips = [...refs, ...stashes.filter(({ isLost }) => isLost), ...remoteTips].map(({ id }) => id)
  return [...new Set([...tips, ...strays, ...(head && !isBranch(head) ? [head] : []), ...blobsIn(index), ...objects])]
}

export function blobsIn(index: GitPlan['index']): string[] {
  return [...index.values()].flat().flatMap((line) => /^1[02]0\d+ (\w+)/.exec(line)?.[1] ?? [])
}

/** About what its pack would take. */
export async function packedBytes(gitPlan: GitPlan): Promise<number> {
  if (objectsOf(gitPlan).length === 0) return 0
  return Number(
    await gitPlan.repository.ask(['rev-list', '--disk-usage', '--objects', '--stdin'], revisionsOf(gitPlan)),
  )
}

/** Returns the name of the archive that holds the pack. */
export async function packObjects(gitPlan: GitPlan, draft: Draft): Promise<string | undefined> {
  const { workplace } = draft
  const { repository } = gitPlan
  if (objectsOf(gitPlan).length === 0) return undefined
  return workplace.state.withWorkFolder(async (folder) => {
    // Git writes its temporary files among its objects, so it is given a folder of ours for those.
    const env = { GIT_OBJECT_DIRECTORY: folder, ...alsoReading(child(repository.commonDir, 'objects')) }
    const args = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '--quiet', '--revs', child(folder, 'pack/pack')]
    await workplace.host.makeFolder(child(folder, 'pack'))
    const id = await runGit(repository, args, workplace, { stdin: revisionsOf(gitPlan), env })
    return draft.addArchive(folder, [`pack/pack-${id.trim()}.pack`, `pack/pack-${id.trim()}.idx`])
  })
}

function revisionsOf(gitPlan: GitPlan): string {
  return asLines([...objectsOf(gitPlan), ...gitPlan.keepers.map((id) => `^${id}`)])
}
