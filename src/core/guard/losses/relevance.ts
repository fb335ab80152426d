import { PathIndex } from '../../path-index.ts'
import { child } from '../../paths.ts'
import { isKnown } from '../../shell/unknown.ts'
import { type Effect, isDestructive } from '../effects.ts'
import type { Inspection } from '../inspection.ts'
import type { Step } from '../timeline.ts'

/** The paths whose content an effect destroys or carries. */
export function pathsAtStake(effect: Effect): string[] {
  if (effect.kind === 'copy' || effect.kind === 'move') return [effect.from, effect.to]
  return effect.kind === 'delete' || effect.kind === 'overwrite' ? [effect.path] : []
}

/** The steps that have something at stake, and those before them that bear on it. The rest need no question to git. */
export async function relevantSteps(steps: readonly Step[], inspection: Inspection): Promise<Step[]> {
  const arrivals = new PathIndex<true>()
  const atStake = new Set<Step>()
  let hasDetached = false
  for (const step of steps) {
    const { effect } = step
    if (effect.kind === 'copy' || effect.kind === 'move' || effect.kind === 'export-patch')
      arrivals.add(effect.to, true)
    if ((effect.kind === 'switch' && hasDetached) || (await isAtStake(step, arrivals, inspection))) atStake.add(step)
    hasDetached ||= effect.kind === 'switch' && effect.isDetaching
  }

  const watched = new PathIndex<true>()
  const relevant: Step[] = []
  for (const step of steps.toReversed()) {
    const { effect, repository, site } = step
    const patch = effect.kind === 'export-patch' ? [effect.to] : []
    const reached = repository ? [repository.root, repository.commonDir, ...patch] : pathsAtStake(effect)
    const paths = site.machine === undefined && reached.every(isKnown) ? reached : []
    if (!atStake.has(step) && (isDestructive(effect) || !paths.some((path) => watched.overlaps(path)))) continue
    relevant.push(step)
    for (const path of paths) if (watched.at(path).length === 0) watched.add(path, true)
  }
  return relevant.reverse()
}

async function isAtStake(
  { effect, repository, site }: Step,
  arrivals: PathIndex<true>,
  { disk, places }: Inspection,
): Promise<boolean> {
  if (effect.kind === 'switch') {
    const head = repository && (await disk.read(child(repository.gitDir, 'HEAD')))
    return head !== undefined && !head.startsWith('ref:')
  }
  if (!isDestructive(effect)) return false
  const [path] = pathsAtStake(effect)
  if (path === undefined || !isKnown(path) || site.machine !== undefined || arrivals.overlaps(path)) return true
  return (effect.kind === 'delete' && places.isSystem(path)) || (await disk.stat(path)) !== undefined
}
