import type { Host, Whereabouts } from '../host.ts'
import { Deadline } from '../limits.ts'
import { isDestructive } from './effects.ts'
import { Inspection } from './inspection.ts'
import { assess } from './losses/assess.ts'
import { lossByText } from './losses/by-text.ts'
import type { Finding } from './losses/loss.ts'
import { type Rehearsal, rehearse } from './rehearsal.ts'
import type { Step } from './timeline.ts'

// Lets a probe that is itself timed report its own cause first.
const GRACE_MS = 100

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
    // Most commands are cleared by their text alone, with no question to the disk or the host.
    const blind = await rehearse(command, { inspection: undefined, isResolving: false, deadline })
    if (!blind.some(mayDestroy)) return []
    const inspection = await this.inspect()
    const isResolving = blind.some(({ hasUnknownCode, hasUnknownWords }) => hasUnknownCode || hasUnknownWords)
    const rehearsals = inspection ? await rehearse(command, { inspection, isResolving, deadline }) : blind
    for (const { timeline, tempFails } of rehearsals) {
      const findings = inspection ? await assess(timeline.steps, inspection) : timeline.steps.flatMap(byText)
      if (findings.length > 0) return findings.map((finding) => ({ ...finding, needsTempFailure: tempFails }))
    }
    return []
  }
}

function mayDestroy({ hasUnknownCode, timeline }: Rehearsal): boolean {
  return hasUnknownCode || timeline.steps.some(({ effect }) => isDestructive(effect))
}

function byText(step: Step): Finding[] {
  const loss = lossByText(step)
  return loss ? [{ loss, step }] : []
}
