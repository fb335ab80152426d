// Each option is declared here once. The mod's manifest, the validation and the docs come from this.

interface Declared {
  readonly title: string
  readonly description: string
}

/** The choices run from the tightest to the loosest. */
interface Choice extends Declared {
  readonly default: string
  readonly choices: readonly string[]
}

/** A larger amount keeps more, so a smaller one is the looser. */
interface Amount extends Declared {
  readonly default: number
}

export type Option = Choice | Amount

export const GUARD_OPTIONS = {
  unattended: {
    title: 'With nobody to ask',
    description: 'Refuse a held command, or save its loss and run it if all of that is inside the project.',
    default: 'refuse',
    choices: ['refuse', 'save'],
  },
  snapshotLimitMb: {
    title: 'Snapshot limit (MB)',
    description: 'The most that is saved before one command. A larger loss cannot be undone, and is held.',
    default: 500,
  },
  checkpointLimitMb: {
    title: 'Checkpoint limit (MB)',
    description: 'The most that is saved at the start of a turn. The largest files are left out first.',
    default: 200,
  },
  storeLimitMb: {
    title: 'Store limit (MB)',
    description: 'The size of all snapshots together. Checkpoints are removed first, then the oldest losses.',
    default: 5_000,
  },
  keepDays: {
    title: 'Days to keep snapshots',
    description: 'A snapshot is removed once it is this old.',
    default: 14,
  },
} as const satisfies Record<string, Option>

type Declarations = typeof GUARD_OPTIONS

export type Settings = {
  readonly [Name in keyof Declarations]: Declarations[Name] extends { choices: readonly (infer Value)[] }
    ? Value
    : number
}

export const MB = 1_000_000
