// The one place where effects become losses.

import { CannotTell } from '../../limits.ts'
import { isKnown } from '../../shell/unknown.ts'
import { isGitEffect } from '../effects.ts'
import type { Inspection } from '../inspection.ts'
import type { Step } from '../timeline.ts'
import { lossByText } from './by-text.ts'
import { FileLedger } from './file-ledger.ts'
import { fileLosses } from './file-losses.ts'
import { GitLosses } from './git-losses.ts'
import type { Finding, Loss } from './loss.ts'
import { pathsAtStake, relevantSteps } from './relevance.ts'
import { type Item, Survey } from './survey.ts'

export async function assess(steps: readonly Step[], inspection: Inspection): Promise<Finding[]> {
  const relevant = await relevantSteps(steps, inspection)
  const expected = relevant.flatMap(({ effect, site }) => (site.machine === undefined ? pathsAtStake(effect) : []))
  const files = new FileLedger(new Survey(inspection, expected.filter(isKnown)))
  const git = new GitLosses(files, inspection)

  async function lossesOf(step: Step): Promise<(Loss | Item | undefined)[]> {
    const { effect, repository, site } = step
    if (site.machine !== undefined || effect.kind === 'destroy' || effect.kind === 'doubt') return [lossByText(step)]
    if (!isGitEffect(effect)) return fileLosses(effect, step, files, inspection)
    // A repository that the line has just made holds nothing yet, but its remote may.
    return repository ? git.replay(effect, step, repository) : effect.kind === 'push' ? [lossByText(step)] : []
  }

  const findings: Finding[] = []
  for (const step of relevant) {
    try {
      inspection.deadline.check('looking at what it would lose')
      const lost = await lossesOf(step)
      // The list grows as each repository among the losses adds its own.
      for (const loss of lost) {
        if (loss?.kind === 'history') for (const inner of await git.historyLosses(loss, step)) lost.push(inner)
        else if (loss) findings.push({ loss, step })
      }
    } catch (error) {
      if (!(error instanceof CannotTell)) throw error
      return [...findings, { loss: { kind: 'doubt', cause: error.message }, step }]
    }
  }
  return findings
}
