import { grouped } from './text/numbers.ts'

/** Thrown wherever the guard cannot reach an answer. It always ends in a hold that names the cause. */
export class CannotTell extends Error {}

export const LIMITS = {
  commandCharacters: 2 * 1024 * 1024,
  /** Shell syntax outside heredocs and quotes costs far more to read than data does. */
  syntaxCharacters: 256 * 1024,
  nesting: 40,
  commandsRun: 20_000,
  wordsPerExpansion: 100_000,
  valueCharacters: 4 * 1024 * 1024,
  /** Leaves room to answer within two seconds, well under any host's hook timeout. */
  deadlineMs: 1_500,
} as const

export function pastLimit(what: string, limit: number): CannotTell {
  return new CannotTell(`it is past the limit of ${grouped(limit)} ${what}`)
}

export class Deadline {
  private readonly endsAt: number

  constructor(readonly now: () => number) {
    this.endsAt = now() + LIMITS.deadlineMs
  }

  remainingMs(): number {
    return this.endsAt - this.now()
  }

  /** Work that only makes a report fuller stops here, so that the rest can finish. */
  isHalfSpent(): boolean {
    return this.remainingMs() < LIMITS.deadlineMs / 2
  }

  check(doing: string): void {
    if (this.remainingMs() <= 0) throw this.missedBy(doing)
  }

  missedBy(doing: string): CannotTell {
    return new CannotTell(`${doing} outlasted the ${LIMITS.deadlineMs} ms deadline`)
  }
}
