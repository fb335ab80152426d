// The world in which the shell model shows where a command line runs tests and changes files.

import type { Inspection } from '../../guard/inspection.ts'
import { NOTHING, type Reader } from '../../guard/rules/rule.ts'
import { just } from '../../guard/rules/scripts/just.ts'
import { make } from '../../guard/rules/scripts/make.ts'
import { packageScripts } from '../../guard/rules/scripts/package-scripts.ts'
import { readExecutable, shellFiles } from '../../guard/rules/scripts/shell-files.ts'
import { Timeline } from '../../guard/timeline.ts'
import { View } from '../../guard/view.ts'
import type { Deadline } from '../../limits.ts'
import { baseName, normalize } from '../../paths.ts'
import { gitOptions } from '../../shell/git-options.ts'
import { Options } from '../../shell/options.ts'
import { splitQuoted } from '../../shell/quote.ts'
import { UNKNOWN_OUTPUT } from '../../shell/stream.ts'
import { ANY } from '../../shell/unknown.ts'
import {
  allOf,
  type Call,
  type Launcher,
  type Moment,
  type Onlooker,
  printing,
  type Result,
  type Site,
  type Status,
  type World,
} from '../../shell/world.ts'
import {
  type Effect,
  editsInPlace,
  effectOf,
  fileRunBy,
  filtersOutFailures,
  mayBeCode,
  removesFiles,
} from './programs.ts'
import { runnerSelection, runsNothing, type Selection, selectionIn } from './runners.ts'

export interface TestStep extends Selection {
  readonly kind: 'test'
  readonly program: string
  readonly cwd: string
}

export type Step = TestStep | { readonly kind: Exclude<Effect, 'none'>; readonly runs?: string | undefined }

/** A made-up program. Put after `&&`, it shows whether the line before it can succeed. */
export const WITNESS = 'jackline-witness'

const READERS: readonly Reader[] = [packageScripts, make, just, shellFiles]
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/
const TEST_SCRIPT = /^(?:t|tests?(?::.+)?)$/
const NOTHING_EARLIER = { hasChanged: false, hasSwitched: false, hasFetched: false }
const WHOLE: Selection = { paths: [], filters: [] }

export class Walk implements World, Onlooker {
  readonly onlooker = this
  readonly steps: Step[] = []
  readonly isResolving = false
  readonly now: () => number
  hasMetWitness = false
  hidesFailures = false
  removes = false
  stagesSince: string | undefined
  private readonly timeline = new Timeline()

  /** Without an inspection no script is followed. The steps that `fails` picks fail, and all others succeed. */
  constructor(
    private readonly inspection: Inspection | undefined,
    private readonly testCommands: readonly string[],
    private readonly deadline: Deadline,
    private readonly fails?: (step: Step) => boolean,
  ) {
    this.now = deadline.now
  }

  async run(call: Call, launcher: Launcher): Promise<Result> {
    return this.ending(call, call.program === WITNESS ? this.witness() : await this.meet(call, launcher))
  }

  /** The shell model would take these for a filter or a wrapper, and never hand them over. */
  async meetProgram(call: Call, proceed: (call: Call) => Promise<Result> | Result): Promise<Result> {
    this.hidesFailures ||= this.steps.at(-1)?.kind === 'test' && filtersOutFailures(call)
    if (editsInPlace(call.program, call.args)) return this.ending(call, this.take({ kind: 'edit' }))
    if (!this.testCommands.some((command) => isCallOf(command, call))) return proceed(call)
    return this.ending(call, this.take({ kind: 'test', program: call.program, cwd: call.cwd, ...WHOLE }))
  }

  async meetCommand(): Promise<undefined> {}

  see(): void {}

  private ending(call: Call, status: Status): Result {
    return printing(call, UNKNOWN_OUTPUT, this.fails ? status : 'either')
  }

  private witness(): Status {
    this.hasMetWitness = true
    return 'ok'
  }

  private async meet(call: Call, launcher: Launcher): Promise<Status> {
    const { program, args, cwd } = call
    const test = (selection: Selection): Status => this.take({ kind: 'test', program, cwd, ...selection })
    const selection = runnerSelection(program, args)
    if (selection) return runsNothing(args) ? 'ok' : test(selection)
    if (/^(?:nyc|c8)$/.test(program)) {
      const [inner = '', ...rest] = new Options(args, { valued: '-r --reporter', stopsAtOperand: true }).operands
      return (await launcher.launch({ ...call, program: inner, args: rest })).status
    }
    const action = program === 'git' ? gitOptions(args).operands[0] : undefined
    if (action === 'commit') this.stagesSince = `${this.stagesSince ?? 'HEAD'}^`
    if (action === 'add') this.stagesSince ??= 'HEAD'
    this.removes ||= removesFiles(call)
    const effect = effectOf(call)
    if (effect === 'none') return 'ok'
    if (effect !== 'other') return this.take({ kind: effect })

    const start = this.steps.length
    const status = await this.follow(call, launcher)
    const { name, rest, isTestName } = taskOf(call)
    const inner = this.steps.splice(start)
    // What a script passes to its own runner is the project's suite. Only what is typed after it narrows that.
    const typed = PACKAGE_MANAGER.test(program) ? selectionIn(rest) : WHOLE
    const file = fileRunBy(call)
    const runs = file && normalize(this.filesAt(call).absolute(file))
    if (status !== undefined && inner.some(({ kind }) => kind === 'test')) {
      this.steps.push(...inner.map((step) => (step.kind === 'test' ? { ...step, ...typed } : step)))
      return status
    }
    const onlyPrints = status !== undefined && inner.length === 0
    if (isTestName && !onlyPrints && !runsNothing(args)) return test(typed)
    // `yarn jest` runs the package's program when there is no such script.
    const direct = status === undefined && PACKAGE_MANAGER.test(program) && runnerSelection(name, rest)
    return direct && program !== 'npm' ? test(direct) : this.take({ kind: 'other', runs })
  }

  /** Runs the script, recipe or shell file that the call names. Undefined if there is none to be seen. */
  private async follow(call: Call, launcher: Launcher): Promise<Status | undefined> {
    const statuses: Status[] = []
    const runScript: Launcher['runScript'] = async (...given) => {
      const result = await launcher.runScript(...given)
      statuses.push(result.status)
      return result
    }
    const surroundings = {
      files: this.filesAt(call),
      launcher: { ...launcher, runScript },
      inspection: this.inspection,
      earlier: NOTHING_EARLIER,
      takeTempName: () => 0,
      followsHarmless: true,
    }
    const reader = READERS.find(({ programs }) => programs.includes(call.program))
    if (!this.inspection || (!reader && !call.executable?.includes('/'))) return undefined
    const reading = await (reader ? reader.read(call, surroundings) : readExecutable(call, surroundings))
    return reading === NOTHING || statuses.length === 0 ? undefined : allOf(statuses)
  }

  private take(step: Step): Status {
    this.steps.push(step)
    return this.fails?.(step) ? 'failed' : 'ok'
  }

  filesAt(site: Site): View {
    return new View(site, this.timeline, site.machine === undefined ? this.inspection : undefined, true)
  }

  async variable(): Promise<string> {
    return ANY
  }

  truncate(site: Site, path: string): Promise<Moment> {
    return this.append(site, path)
  }

  async append({ moment }: Site, path: string): Promise<Moment> {
    if (mayBeCode(path)) this.steps.push({ kind: 'edit' })
    return moment
  }

  meetUnknownCode(): void {
    this.steps.push({ kind: 'other' })
  }

  meetOpaqueProgram(): void {
    this.steps.push({ kind: 'other' })
  }

  checkDeadline(): void {
    this.deadline.check('looking for test runs')
  }

  isShortOfTime(): boolean {
    return this.deadline.hasSpent(0.4)
  }
}

function isCallOf(command: string, { program, args }: Call): boolean {
  const [first = '', ...rest] = splitQuoted(command)
  const isInterpreted = /^(?:ba|z)?sh$/.test(program) && baseName(args[0] ?? '') === baseName(first)
  return isInterpreted || (baseName(first) === program && rest.every((word, at) => args[at] === word))
}

/** The script or goal that a task runner is asked for, and the words after it. */
function taskOf({ program, args }: Call): { name: string; rest: readonly string[]; isTestName: boolean } {
  const { operands } = new Options(args, { valued: '-C -f -w -F --prefix --dir --cwd --workspace --filter' })
  if (/^(?:g?make|just)$/.test(program)) {
    const isTestName = !args.includes('-n') && operands.some((goal) => /^(?:tests?|check)$/.test(goal))
    return { name: '', rest: [], isTestName }
  }
  const named = operands[0] === 'workspace' ? operands.slice(2) : operands
  const name = named[/^run(?:-script)?$/.test(named[0] ?? '') ? 1 : 0] ?? ''
  const rest = args.slice(args.indexOf(name) + 1)
  const own = rest.filter(
    (word, at) => ![word, rest[at - 1]].some((one) => /^(?:--prefix|--cwd|--dir)$/.test(one ?? '')),
  )
  return { name, rest: own, isTestName: PACKAGE_MANAGER.test(program) && TEST_SCRIPT.test(name) }
}
