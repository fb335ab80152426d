import { CannotTell, type Deadline } from '../limits.ts'
import { fromNative } from '../paths.ts'
import { type Stream, UNKNOWN_OUTPUT } from '../shell/stream.ts'
import { ANY, isKnown, UNSEEN_CWD, UNSEEN_HOME } from '../shell/unknown.ts'
import type { Call, Launcher, Moment, Onlooker, Result, Script, Site, World } from '../shell/world.ts'
import type { Inspection } from './inspection.ts'
import { place } from './place.ts'
import { keptBy, redirectRule, withoutEmptying } from './rules/overwrite.ts'
import { isServiceTool, readCall } from './rules/registry.ts'
import type { Reading } from './rules/rule.ts'
import { type Placed, Timeline } from './timeline.ts'
import { View } from './view.ts'

export interface Conditions {
  /** Without one, nothing outside the command's text is looked at. */
  readonly inspection: Inspection | undefined
  readonly isResolving: boolean
  readonly deadline: Deadline
  readonly notesCalls?: boolean
}

const MOST_STEPS_IN_SCRIPTS = 5_000

// The system sets these or nobody does, so one that is missing here is empty in the shell too.
const SYSTEM_VARIABLES = /^(?:HOME|TMPDIR|TMP|TEMP)$/

/** Runs a command line in thought. It is rehearsed a second time, with `mktemp` failing, if it uses that. */
export async function rehearse(script: Script, conditions: Conditions): Promise<Rehearsal[]> {
  const shell = conditions.isResolving ? await conditions.inspection?.host.variable('SHELL') : undefined
  const options = shell?.endsWith('zsh') ? ['globstar'] : []
  const rehearsals: Rehearsal[] = []
  for (const tempFails of [false, true]) {
    const rehearsal = new Rehearsal(conditions, tempFails)
    await script(conditions.inspection?.places.cwd ?? UNSEEN_CWD, options, rehearsal)
    rehearsals.push(rehearsal)
    if (rehearsal.tempNames === 0) break
  }
  return rehearsals
}

/** The world that the shell model runs in: it asks the rules what each program does, and keeps the timeline. */
export class Rehearsal implements World {
  readonly timeline = new Timeline()
  /** With `notesCalls`, each command that was typed, its wrappers and the shell's own too. */
  readonly calls: Call[] = []
  readonly onlooker?: Onlooker
  readonly isResolving: boolean
  readonly now: () => number
  /** Some code could not be read, and might be with a look at the machine. */
  hasUnknownCode = false
  /** Some effect names something that is not known. */
  hasUnknownWords = false
  tempNames = 0
  private hasRunOpaque = false
  private isInScript = false
  private stepsInScripts = 0
  private readonly kindsSeen = new Set<string>()

  constructor(
    private readonly conditions: Conditions,
    readonly tempFails: boolean,
  ) {
    this.isResolving = conditions.isResolving
    this.now = conditions.deadline.now
    const note = (call: Call): undefined => void (call.origin?.isStored || this.calls.push(call))
    if (conditions.notesCalls) {
      this.onlooker = {
        see: () => {},
        meetCommand: async (call) => note(call),
        meetProgram: async (call, proceed) => note(call) ?? proceed(call),
      }
    }
  }

  filesAt(site: Site): View {
    return new View(site, this.timeline, this.inspectionAt(site), this.hasRunOpaque)
  }

  async variable(name: string, site: Site): Promise<string | undefined> {
    const inspection = this.inspectionAt(site)
    if (name === 'HOME') return inspection ? (inspection.places.home ?? ANY) : UNSEEN_HOME
    if (!inspection || !this.isResolving) return ANY
    const value = await inspection.host.variable(name)
    if (!SYSTEM_VARIABLES.test(name)) return value
    return fromNative(value ?? '', inspection.disk.platform)
  }

  async run(call: Call, launcher: Launcher): Promise<Result> {
    const files = this.filesAt(call)
    const takeTempName = (): number | undefined => (++this.tempNames && this.tempFails ? undefined : this.tempNames)
    const reading = await readCall(call, {
      files,
      launcher: {
        ...launcher,
        runScript: (...given) => this.withinScript(given[1], () => launcher.runScript(...given)),
      },
      inspection: this.inspectionAt(call),
      earlier: {
        hasChanged: this.hasRunOpaque || this.timeline.steps.length > 0,
        hasSwitched: this.kindsSeen.has('switch'),
        hasFetched: this.kindsSeen.has('fetch'),
      },
      takeTempName,
      isServiceTool,
    })
    for (const { kind } of reading.effects) this.kindsSeen.add(kind)
    // A program whose outcome is not known may also have made files that the disk does not show yet.
    if (!reading.status) this.hasRunOpaque = true
    if (reading.effects.length > 0 && !isKnown(call.cwd + call.args.join(''))) this.hasUnknownWords = true
    const isBlind = !this.inspectionAt(call) && reading.effects.length > 0 && !reading.stdout
    return {
      status: isBlind ? 'either' : (reading.status ?? 'either'),
      stdout: reading.stdout ?? outputOf(call, files),
      moment: await this.record({ ...call, moment: reading.moment ?? call.moment }, reading),
      isFallible: reading.isFallible ?? false,
    }
  }

  truncate(site: Site, path: string): Promise<Moment> {
    const safer = withoutEmptying(site.fragment, path)
    return this.record(site, { rule: redirectRule, effects: [{ kind: 'overwrite', path, followsLink: true }], safer })
  }

  async append(site: Site, path: string, content: Stream): Promise<Moment> {
    const kept = await keptBy(path, content, this.filesAt(site))
    return this.record(site, { rule: redirectRule, effects: [{ kind: 'append', path, content }, ...kept] })
  }

  meetUnknownCode(): void {
    this.hasUnknownCode = true
    this.hasRunOpaque = true
  }

  meetOpaqueProgram(): void {
    this.hasRunOpaque = true
  }

  checkDeadline(): void {
    const { deadline } = this.conditions
    // A long script becomes an opaque program while there is still time for the rest of the line.
    if (this.isInScript && (++this.stepsInScripts > MOST_STEPS_IN_SCRIPTS || deadline.hasSpent(0.3))) {
      throw new CannotTell('a script is too long to follow')
    }
    deadline.check('working out what it runs')
  }

  isShortOfTime(): boolean {
    return this.conditions.deadline.hasSpent(0.4)
  }

  private async withinScript({ origin }: Call, run: () => Promise<Result>): Promise<Result> {
    const { isInScript } = this
    this.isInScript ||= origin?.isStored === true
    return run().finally(() => {
      this.isInScript = isInScript
    })
  }

  private inspectionAt(site: Site): Inspection | undefined {
    return site.machine === undefined ? this.conditions.inspection : undefined
  }

  private async record(site: Site, { effects, rule, safer, git = {} }: Reading): Promise<Moment> {
    if (effects.length === 0) return site.moment
    const ground = { view: this.filesAt(site), world: this, inspection: this.inspectionAt(site), git }
    const placed: Placed[] = []
    for (const effect of effects) {
      this.checkDeadline()
      for (const one of await place(effect, ground)) placed.push(one)
    }
    this.hasUnknownWords ||= placed.some(({ isGuess }) => isGuess)
    return this.timeline.record(placed, { site, rule, safer })
  }
}

/** Any program may be a filter over the files it names. */
function outputOf(call: Call, files: View): Stream {
  return {
    read: UNKNOWN_OUTPUT.read,
    get sources(): string[] {
      return [...(call.stdin.sources ?? []), ...call.args.map((arg) => files.absolute(arg))]
    },
  }
}
