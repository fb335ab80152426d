import type { Host, Whereabouts } from '../host.ts'
import { Deadline } from '../limits.ts'
import { readBash } from '../shell/bash/interpret.ts'
import { isDestructive } from './effects.ts'
import { Inspection } from './inspection.ts'
import { assess } from './losses/assess.ts'
import { lossByText } from './losses/by-text.ts'
import type { Finding } from './losses/loss.ts'
import { type Rehearsal, rehearse } from './rehearsal.ts'
import type { Step } from './timeline.ts'

// Lets a probe that is itself timed report its own cause first.
const GRACE_MS = 100

const CONDITIONAL = /&&|\|\||\b(?:if|case|while|until)\b/

/** Finds what commands would lose, all against one look at the machine and one deadline. */
export class Inquiry {
  private readonly deadline: Deadline
  private opened: Promise<Inspection | undefined> | undefined
  private cancelTimer: (() => void) | undefined
  private giveUp: (error: Error) => void = () => {}

  constructor(
    private readonly host: Host,
    private readonly locate: () => Promise<Whereabouts | undefined>,
  ) {
    this.deadline = new Deadline(host.now)
  }

  /** Rejects at the deadline even if the host never answers a question. */
  within<T>(work: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.giveUp = reject
      work().then(resolve, reject)
    }).finally(() => this.cancelTimer?.())
  }

  /** Undefined when it is not known where the command runs. */
  inspect(): Promise<Inspection | undefined> {
    const { host, deadline } = this
    this.cancelTimer ??= host.after(deadline.remainingMs() + GRACE_MS, () =>
      this.giveUp(deadline.missedBy('reading the disk')),
    )
    this.opened ??= this.locate().then((whereabouts) => whereabouts && Inspection.open(host, whereabouts, deadline))
    return this.opened
  }

  async lossesOf(command: string): Promise<Finding[]> {
    const { deadline } = this
    const script = readBash(command)
    // Most commands are cleared by their text alone, with no question to the disk or the host.
    const blind = await rehearse(script, { inspection: undefined, isResolving: false, deadline })
    if (!blind.some(mayDestroy)) return []
    const inspection = await this.inspect()
    if (!inspection) return firstFindings(blind, async (steps) => steps.flatMap(byText))
    const look = async (isResolving: boolean): Promise<Finding[]> =>
      firstFindings(await rehearse(script, { inspection, isResolving, deadline }), (steps) => assess(steps, inspection))
    const hasUnknowns = blind.some(({ hasUnknownCode, hasUnknownWords }) => hasUnknownCode || hasUnknownWords)
    const findings = await look(hasUnknowns)
    // A condition that was left open, such as `git diff --quiet`, may yet rule the loss out.
    const isSettled = hasUnknowns || findings.length === 0 || findings.some(({ loss }) => loss.kind === 'doubt')
    return isSettled || !CONDITIONAL.test(command) ? findings : look(true)
  }
}

async function firstFindings(
  rehearsals: readonly Rehearsal[],
  findingsOf: (steps: readonly Step[]) => Promise<Finding[]>,
): Promise<Finding[]> {
  for (const { timeline, tempFails } of rehearsals) {
    const findings = await findingsOf(timeline.steps)
    if (findings.length > 0) return findings.map((finding) => ({ ...finding, needsTempFailure: tempFails }))
  }
  return []
}

// Whether a switch leaves commits behind on a detached HEAD is also for the disk to say.
function mayDestroy({ hasUnknownCode, timeline }: Rehearsal): boolean {
  return hasUnknownCode || timeline.steps.some(({ effect }) => isDestructive(effect) || effect.kind === 'switch')
}

function byText(step: Step): Finding[] {
  const loss = lossByText(step)
  return loss ? [{ loss, step }] : []
}
