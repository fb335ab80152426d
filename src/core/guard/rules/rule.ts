import type { Stream } from '../../shell/stream.ts'
import type { Call, Launcher, Moment, Status } from '../../shell/world.ts'
import type { Effect } from '../effects.ts'
import type { GitLocation } from '../git/locate.ts'
import type { Inspection } from '../inspection.ts'
import type { View } from '../view.ts'

/** What the commands before this one may have done. */
export interface Earlier {
  readonly hasChanged: boolean
  readonly hasSwitched: boolean
  readonly hasFetched: boolean
}

export interface Surroundings {
  readonly files: View
  readonly launcher: Launcher
  /** Undefined when the machine is out of sight. */
  readonly inspection: Inspection | undefined
  readonly earlier: Earlier
  /** Scripts are followed even where they can lose nothing. */
  readonly followsHarmless?: boolean
  /** Whether the rule of some database, cloud or other service reads this program. */
  readonly isServiceTool?: (program: string) => boolean
  /** A number for a new temp name. Undefined in the rehearsal where making one fails. */
  takeTempName(): number | undefined
}

/** What one call of a program does. Paths are the program's own words. */
export interface Reading {
  readonly effects: readonly Effect[]
  /** Given only when the effects are all that it does. */
  readonly status?: Status | undefined
  readonly stdout?: Stream | undefined
  readonly isFallible?: boolean | undefined
  /** A command that does the likely job and loses nothing. */
  readonly safer?: string | undefined
  /** Set when it has run commands of its own. */
  readonly moment?: Moment
  readonly git?: GitLocation
  readonly rule?: Rule | undefined
}

/** Knows what some programs do. For git, a program is a subcommand, as in `git reset`. */
export interface Reader {
  readonly programs: readonly string[]
  read(call: Call, surroundings: Surroundings): Promise<Reading> | Reading
}

/** A reader of programs that can destroy something. Its tests and its reference entry come from this declaration. */
export interface Rule extends Reader {
  readonly id: string
  readonly loses: string
  /** The safer way, in a sentence. */
  readonly advice: string
  /** It is a mistake rather than a choice, so the user is not asked. */
  readonly isFinal?: true
  /** Examples, judged in the project that `harness/project.ts` builds. */
  readonly holds: readonly string[]
  readonly passes: readonly string[]
}

export const NOTHING: Reading = { effects: [] }

export function isRule(reader: Reader): reader is Rule {
  return 'id' in reader
}
