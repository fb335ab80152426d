import type { Host, Whereabouts } from '../host.ts'
import { CannotTell } from '../limits.ts'
import { Inquiry } from './inquiry.ts'
import type { Finding } from './losses/loss.ts'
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
export function judge({ command, host, locate }: Request): Promise<Judgement> {
  const inquiry = new Inquiry(host, locate)
  return inquiry.within(() => decide(command, inquiry, host.now())).catch(cannotTell)
}

/** The one place where losses become a verdict. */
async function decide(command: string, inquiry: Inquiry, nowMs: number): Promise<Judgement> {
  const findings = await inquiry.lossesOf(command)
  if (findings.length === 0) return PASS
  const places = (await inquiry.inspect())?.places
  const [changedLines, safer] = await Promise.all([
    countChangedLines(findings),
    firstPassing(saferCandidates(command, findings, places, nowMs), inquiry),
  ])
  const rules = new Set(findings.flatMap(({ step }) => step?.rule?.id ?? []))
  if (findings.some(({ loss }) => loss.kind === 'doubt')) rules.add('cannot-tell')
  return {
    verdict: 'hold',
    rules: [...rules],
    report: writeReport({ findings, command, changedLines, safer, places }),
    safer,
  }
}

async function firstPassing(candidates: readonly string[], inquiry: Inquiry): Promise<string | undefined> {
  for (const candidate of candidates) {
    const findings = await inquiry.lossesOf(candidate).catch(() => undefined)
    if (findings?.length === 0) return candidate
  }
  return undefined
}

export function cannotTell(error: unknown): Judgement {
  const message = error instanceof Error ? error.message : String(error)
  const cause = error instanceof CannotTell ? message : `the guard itself failed (${message})`
  const findings: Finding[] = [{ loss: { kind: 'doubt', cause }, step: undefined }]
  return { verdict: 'hold', rules: ['cannot-tell'], report: writeReport({ findings }) }
}
