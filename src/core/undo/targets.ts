import type { Repository } from '../guard/git/repository.ts'
import type { Inspection } from '../guard/inspection.ts'
import { cleanedPaths } from '../guard/losses/clean.ts'
import { worktreeNamed } from '../guard/losses/remove-worktree.ts'
import type { Step } from '../guard/timeline.ts'
import { PathIndex } from '../path-index.ts'
import { isKnown } from '../shell/unknown.ts'

/** Every tree that the steps remove or write over, replaceable or not, so that an undo leaves nothing to fetch. */
export async function targetsOf(steps: readonly Step[], inspection: Inspection): Promise<string[]> {
  const targets = await Promise.all(
    steps.map(({ effect, repository, onlyNamed, isGuess }) => {
      if (effect.kind === 'delete' || effect.kind === 'overwrite') return onlyNamed || isGuess ? [] : [effect.path]
      return repository ? removedByGit(effect, repository, inspection) : []
    }),
  )
  const destroyed = PathIndex.of(targets.flat())
  const movedThere = steps.flatMap(({ effect }) =>
    effect.kind === 'move' && destroyed.overlaps(effect.to) ? effect.from : [],
  )
  return [...targets.flat(), ...movedThere].filter(isKnown)
}

async function removedByGit(effect: Step['effect'], repository: Repository, inspection: Inspection): Promise<string[]> {
  if (effect.kind === 'clean') return cleanedPaths(effect, repository, effect.folder ?? repository.root)
  if (effect.kind === 'stash' && (effect.takes === 'untracked' || effect.takes === 'ignored')) {
    const flags = [effect.takes === 'ignored' ? '-ndx' : '-nd']
    return cleanedPaths(
      { flags, pathspecs: effect.pathspecs },
      repository,
      effect.pathspecs.length > 0 ? (effect.folder ?? repository.root) : repository.root,
    )
  }
  if (effect.kind !== 'remove-worktree') return []
  const named = await worktreeNamed(effect.name, repository, effect.folder ?? repository.root, inspection.disk)
  const worktree = named && (await inspection.repositoryAt(named.path))
  return worktree ? [worktree.root] : []
}
