// Each option is declared here once. The mod's manifest, the validation and the docs come from this.

import { DONE_OPTIONS } from '../done/options.ts'
import { BUDGET_OPTIONS, CONTEXT_OPTIONS } from '../meters/options.ts'
import { PLAN_OPTIONS } from '../plan/options.ts'

interface Declared {
  readonly title: string
  readonly description: string
  /** It protects nothing, so the last value given stands, trusted or not, and a list is replaced. */
  readonly isPreference?: true
}

/** The choices run from the tightest to the loosest. */
interface Choice extends Declared {
  readonly default: string
  readonly choices: readonly string[]
}

/** A larger amount keeps more, so a smaller one is the looser, unless it is a ceiling. A ceiling of 0 is none, where that is the default. */
interface Amount extends Declared {
  readonly default: number
  readonly isCeiling?: true
}

/** Off is the looser. */
interface Switch extends Declared {
  readonly default: boolean
}

/** Separated by commas, or in a policy file also an array. */
interface List extends Declared {
  readonly default: string
  readonly loosens: (item: string) => boolean
}

export type Option = Choice | Amount | Switch | List

const GUARD_OPTIONS = {
  unattended: {
    title: 'With nobody to ask',
    description: 'Refuse a held command, or save its loss and run it if all of that is inside the project.',
    default: 'refuse',
    choices: ['refuse', 'save'],
  },
  holdAlways: {
    title: 'Hold whatever the state',
    description:
      'Hold recursive deletes, force pushes, hard resets, forced cleans, discarding all changes, and deleting branches and stashes, even when nothing would be lost.',
    default: false,
  },
  maxAgents: {
    title: 'Subagents at once',
    description: 'The mod refuses a subagent while this many are running.',
    default: 4,
    isCeiling: true,
  },
  disabledRules: {
    title: 'Rules that are off',
    description: 'The ids of rules and patterns to turn off.',
    default: '',
    loosens: () => true,
  },
  disposablePaths: {
    title: 'Disposable paths',
    description: 'Globs of files and folders whose loss does not count.',
    default: '',
    loosens: () => true,
  },
  protectedPaths: {
    title: 'Protected paths',
    description:
      'Globs of files and folders that no command deletes or overwrites unasked, even if they could be made again.',
    default: '',
    loosens: () => false,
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

const SECRET_OPTIONS = {
  mode: {
    title: 'Mode',
    description:
      'With value, secrets are hidden in results, and calls that would print one are refused. With command, any call that names a protected file is refused unless it only loads it, and no result is changed.',
    default: 'value',
    choices: ['value', 'command'],
  },
  secretFiles: {
    title: 'Env files',
    description:
      'Globs of env files, beside the built-in names. A name is looked for around the working folder, a path where it points. A leading ! leaves files out.',
    default: '.env, .env.*, !*.example',
    loosens: (glob) => glob.startsWith('!'),
  },
  secretKeys: {
    title: 'More secret keys',
    description: 'Keys that hold secrets although their names do not say so.',
    default: '',
    loosens: () => false,
  },
  identifierKeys: {
    title: 'Keys that are no secret',
    description: 'Keys whose names sound secret, but which hold identifiers. They are never hidden.',
    default: '',
    loosens: () => true,
  },
} as const satisfies Record<string, Option>

/** By their names in the policy file. */
export const TABLES = {
  guard: GUARD_OPTIONS,
  secrets: SECRET_OPTIONS,
  done: DONE_OPTIONS,
  plan: PLAN_OPTIONS,
  context: CONTEXT_OPTIONS,
  budget: BUDGET_OPTIONS,
}

export type Table = keyof typeof TABLES

type ValueOf<Declaration> = Declaration extends { choices: readonly (infer Value)[] }
  ? Value
  : Declaration extends { default: string }
    ? string
    : Declaration extends { default: boolean }
      ? boolean
      : number

export type SettingsOf<Name extends Table> = {
  readonly [Key in keyof (typeof TABLES)[Name]]: ValueOf<(typeof TABLES)[Name][Key]>
}

export type Settings = SettingsOf<'guard'>
export type SecretSettings = SettingsOf<'secrets'>

export function listOf(value: string): string[] {
  return value.split(',').flatMap((item) => item.trim() || [])
}

export const MB = 1_000_000
