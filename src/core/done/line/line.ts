// What one command line means for the gate.

import type { Inspection } from '../../guard/inspection.ts'
import { CannotTell, Deadline } from '../../limits.ts'
import { type Language, readScript } from '../../shell/languages.ts'
import { UNSEEN_CWD } from '../../shell/unknown.ts'
import { type Step, type TestStep, Walk, WITNESS } from './walk.ts'

/** How far a line's exit status and output speak for its tests. */
export interface Proof {
  readonly successProvesPass: boolean
  readonly failureProvesFail: boolean
  readonly hidesFailures: boolean
}

export interface Line extends Proof {
  readonly tests: readonly TestStep[]
  readonly mayWrite: boolean
  /** It deletes or moves files in plain sight. */
  readonly removes: boolean
  /** Git may have put content in place that is not the agent's work. */
  readonly brings: boolean
  readonly onlyBrings: boolean
  /** The tests ran after whatever the line changed. */
  readonly testsLast: boolean
  /** Where the line adds or commits: the commit, at its end, that what it staged differs from. */
  readonly stagesSince?: string | undefined
  /** The files that have run without error if the line succeeds. */
  readonly runs: readonly string[]
}

export const ANY_WRITE: Line = {
  tests: [],
  mayWrite: true,
  removes: false,
  brings: false,
  onlyBrings: false,
  testsLast: false,
  successProvesPass: false,
  failureProvesFail: false,
  hidesFailures: false,
  runs: [],
}

/** Decided from the text alone. */
export async function onlyReads(command: string, language: Language, now: () => number): Promise<boolean> {
  const walk = new Walk(undefined, [], new Deadline(now))
  return (await walked(command, language, UNSEEN_CWD, walk)) && walk.steps.length === 0
}

export function readLine(
  command: string,
  language: Language,
  inspection: Inspection,
  testCommands: readonly string[],
): Promise<Line> {
  const place = { cwd: inspection.places.cwd, now: inspection.host.now, inspection }
  return readLineAt(command, language, place, testCommands)
}

/** Without an inspection, no script is followed. */
export async function readLineAt(
  command: string,
  language: Language,
  { cwd, now, inspection }: { cwd: string; now: () => number; inspection: Inspection | undefined },
  testCommands: readonly string[],
): Promise<Line> {
  const deadline = new Deadline(now)
  const walk = new Walk(inspection, testCommands, deadline)
  if (!(await walked(command, language, cwd, walk))) return ANY_WRITE

  const failsWith = async (fails: (step: Step) => boolean): Promise<boolean> => {
    if (language === 'powershell') return !/[|;\n]/.test(command.trim())
    const trial = new Walk(inspection, testCommands, deadline, fails)
    return (await walked(`(\n${command}\n) && ${WITNESS}`, language, cwd, trial)) && !trial.hasMetWitness
  }
  const kinds = walk.steps.map(({ kind }) => kind)
  const lastTest = kinds.lastIndexOf('test')
  const [before, after] = [kinds.slice(0, Math.max(0, lastTest)), kinds.slice(lastTest + 1)]
  // Between `git stash` and `git stash pop`, the tests see other code.
  const isAside = before.includes('bring') && after.includes('bring')
  const tests = isAside ? [] : walk.steps.filter((step) => step.kind === 'test')
  const runs = walk.steps.flatMap((step) => (step.kind !== 'test' && step.runs) || [])
  const successProvesPass = tests.length > 0 && (await failsWith(({ kind }) => kind === 'test'))
  return {
    tests,
    mayWrite: kinds.some((kind) => kind !== 'test'),
    removes: walk.removes,
    brings: kinds.includes('bring'),
    onlyBrings: kinds.every((kind) => kind === 'bring' || kind === 'test'),
    testsLast: !after.includes('edit') && (!after.includes('other') || before.some((kind) => kind !== 'test')),
    stagesSince: walk.stagesSince,
    hidesFailures: walk.hidesFailures,
    successProvesPass,
    failureProvesFail: successProvesPass && after.length === 0,
    runs: runs.length > 0 && (await failsWith((step) => step.kind !== 'test' && !!step.runs)) ? runs : [],
  }
}

/** False when the shell model cannot follow the line. */
async function walked(command: string, language: Language, cwd: string, walk: Walk): Promise<boolean> {
  try {
    await (await readScript(command, language))(cwd, [], walk)
    return true
  } catch (error) {
    if (error instanceof CannotTell) return false
    throw error
  }
}
