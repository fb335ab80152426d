import { grouped } from './text/numbers.ts'

/** Thrown wherever the guard cannot reach an answer. It always ends in a hold that names the cause. */
export class CannotTell extends Error {}

export class NotPermitted extends CannotTell {
  constructor(path: string) {
    super(`this user may not look at ${path}`)
  }
}

export const LIMITS = {
  commandCharacters: 2 * 1024 * 1024,
  /** Shell syntax outside heredocs and quotes costs far more to read than data does. */
  syntaxCharacters: 256 * 1024,
  nesting: 40,
  commandsRun: 20_000,
  wordsPerExpansion: 100_000,
  braceCharacters: 500_000,
  pathCharacters: 4_096,
  valueCharacters: 4 * 1024 * 1024,
  /** Leaves room to answer within two seconds, well under any host's hook timeout. */
  deadlineMs: 1_500,
} as const

export function pastLimit(what: string, limit: number): CannotTell {
  return new CannotTell(`it is past the limit of ${grouped(limit)} ${what}`)
}

export class Deadline {
  private endsAt: number

  constructor(
    readonly now: () => number,
    private limitMs: number = LIMITS.deadlineMs,
  ) {
    this.endsAt = now() + limitMs
  }

  restart(limitMs: number): void {
    this.limitMs = limitMs
    this.endsAt = this.now() + limitMs
  }

  remainingMs(): number {
    return this.endsAt - this.now()
  }

  /** Lets work that can stop early leave time for what comes after it. */
  hasSpent(share: number): boolean {
    return this.remainingMs() < this.limitMs * (1 - share)
  }

  check(doing: string): void {
    if (this.remainingMs() <= 0) throw this.missedBy(doing)
  }

  missedBy(doing: string): CannotTell {
    return new CannotTell(`${doing} outlasted the ${this.limitMs} ms deadline`)
  }
}
