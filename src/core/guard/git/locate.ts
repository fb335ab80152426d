import { CannotTell } from '../../limits.ts'
import { ancestorsOf, child } from '../../paths.ts'
import { isKnown } from '../../shell/unknown.ts'
import type { Inspection } from '../inspection.ts'
import type { View } from '../view.ts'
import type { Repository } from './repository.ts'

/** What `--git-dir` and `--work-tree`, or their variables, said. */
export interface GitLocation {
  gitDir?: string | undefined
  workTree?: string | undefined
}

/** The repository that git would use in a folder. Undefined for none, and for one that this line has just made. */
export async function locateRepository(
  folder: string,
  { gitDir, workTree }: GitLocation,
  view: View,
  inspection: Inspection,
): Promise<Repository | undefined> {
  const cwd = await view.resolve(folder, true)
  if (!isKnown(cwd + (gitDir ?? '') + (workTree ?? '')))
    throw new CannotTell('which repository git acts on is not known')
  const root = workTree === undefined ? undefined : await view.resolve(workTree, true)
  if (gitDir !== undefined) return inspection.repositoryAt(root ?? cwd, await view.resolve(gitDir, true))
  if (!(await view.stat(cwd, false))) return undefined
  for (const ancestor of ancestorsOf(cwd)) {
    const marker = await view.stat(child(ancestor, '.git'), false)
    if (marker?.madeBy === 'move') throw new CannotTell('git acts on a repository that the same line has moved')
    // A clone that may have failed leaves git to find the repository around it.
    if (marker?.madeBy && (!marker.isUnsure || (await view.stat(ancestor, false))?.isUnsure)) return undefined
    const repository = marker && (await inspection.repositoryAt(ancestor))
    if (repository) return root === undefined ? repository : inspection.repositoryAt(root, repository.gitDir)
  }
  return undefined
}
