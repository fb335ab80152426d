// A stored script was written to be run, so only a loss that is established counts against it.

import type { Step } from '../timeline.ts'
import type { Finding } from './loss.ts'
import { isKeepsake } from './replaceable.ts'

/** Such a script resets the database and the containers that it made itself. */
const FOR_TESTS = /\b(?:tests?|spec|e2e|integration|smoke|ci|coverage|bench)\b/i

/** For what can be left out before anything is looked at. */
export function mayBeEstablished({ site, effect, isGuess }: Step, tempFails: boolean): boolean {
  if (!site.origin?.isStored) return true
  const isRoutine = effect.kind === 'destroy' && site.origin.isProjects && FOR_TESTS.test(site.origin.name)
  return !isGuess && !tempFails && !isRoutine && effect.kind !== 'doubt' && site.failedCd === undefined
}

export function isEstablished({ loss, step }: Finding): boolean {
  const origin = step?.site.origin
  if (!step || !origin?.isStored) return true
  if (loss.kind !== 'file' || !origin.isProjects) return loss.kind !== 'doubt'
  // What a project's own script writes, and what it removes of the ignored, is what it made the last time.
  const isOutput = step.effect.kind === 'overwrite' || (step.effect.kind === 'delete' && loss.state === 'ignored')
  return loss.state !== 'unlisted' && (!isOutput || isKeepsake(loss.path))
}
