import type { Host, Whereabouts } from '../host.ts'
import { CannotTell, Deadline } from '../limits.ts'
import { isDestructive } from './effects.ts'
import { Inspection } from './inspection.ts'
import { assess } from './losses/assess.ts'
import { lossByText } from './losses/by-text.ts'
import type { Finding } from './losses/loss.ts'
import { type Rehearsal, rehearse } from './rehearsal.ts'
import { countChangedLines } from './report/changed-lines.ts'
import { writeReport } from './report/report.ts'
import { saferCandidates } from './report/safer.ts'

export interface Judgement {
  readonly verdict: 'pass' | 'hold'
  /** The ids of the rules that found a loss, and `cannot-tell` where the guard could not work one out. */
  readonly rules: readonly string[]
  /** Empty on a pass. */
  readonly report: string
  /** A command that the guard passes in the present state. */
  readonly safer?: string | undefined
}

export interface Request {
  readonly command: string
  readonly host: Host
  /** Asked only if the command may destroy something. Without an answer, it is judged by its text. */
  readonly locate: () => Promise<Whereabouts | undefined>
}

const PASS: Judgement = { verdict: 'pass', rules: [], report: '' }

/** Never rejects: whatever goes wrong is a hold that names the cause. */
export async function judge({ command, host, locate }: Request): Promise<Judgement> {
  const now = (): number => host.now()
  const deadline = new Deadline(now)
  let opened: Promise<Inspection | undefined> | undefined
  const inspect = (): Promise<Inspection | undefined> => {
    opened ??= locate().then((whereabouts) => whereabouts && Inspection.open(host, whereabouts, deadline))
    return opened
  }

  async function findLosses(text: string): Promise<Finding[]> {
    // Most commands are cleared by their text alone, with no question to the disk or the host.
    const blind = await rehearse(text, { inspection: undefined, isResolving: false, deadline, now })
    const mayDestroy = ({ hasUnknownCode, timeline }: Rehearsal): boolean =>
      hasUnknownCode || timeline.steps.some(({ effect }) => isDestructive(effect))
    if (!blind.some(mayDestroy)) return []
    const inspection = await inspect()
    const isResolving = blind.some(({ hasUnknownCode, hasUnknownWords }) => hasUnknownCode || hasUnknownWords)
    for (const { timeline, tempFails } of inspection
      ? await rehearse(text, { inspection, isResolving, deadline, now })
      : blind) {
      const findings = inspection
        ? await assess(timeline.steps, inspection)
        : timeline.steps.flatMap((step) => toFindings(step))
      if (findings.length > 0) return findings.map((finding) => ({ ...finding, needsTempFailure: tempFails }))
    }
    return []
  }

  async function firstPassing(candidates: readonly string[]): Promise<string | undefined> {
    for (const candidate of candidates) {
      const findings = await findLosses(candidate).catch(() => undefined)
      if (findings?.length === 0) return candidate
    }
    return undefined
  }

  try {
    const findings = await findLosses(command)
    if (findings.length === 0) return PASS
    const places = (await inspect())?.places
    const [changedLines, safer] = await Promise.all([
      countChangedLines(findings),
      firstPassing(saferCandidates(command, findings, places)),
    ])
    const rules = new Set(
      findings.flatMap(({ loss, step }) => [
        ...(step?.rule ? [step.rule.id] : []),
        ...(loss.kind === 'doubt' ? ['cannot-tell'] : []),
      ]),
    )
    return { verdict: 'hold', rules: [...rules], report: writeReport({ findings, changedLines, safer, places }), safer }
  } catch (error) {
    return cannotTell(error)
  }
}

function toFindings(step: NonNullable<Finding['step']>): Finding[] {
  const loss = lossByText(step)
  return loss ? [{ loss, step }] : []
}

export function cannotTell(error: unknown): Judgement {
  const message = error instanceof Error ? error.message : String(error)
  const cause = error instanceof CannotTell ? message : `the guard itself failed (${message})`
  const findings: Finding[] = [{ loss: { kind: 'doubt', cause }, step: undefined }]
  return { verdict: 'hold', rules: ['cannot-tell'], report: writeReport({ findings }) }
}
