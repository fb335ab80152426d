// A conversation's turns and calls. All of it is on the disk, since a classic hook is a new process at every event.

import { messageOf } from '../errors.ts'
import { Disk } from '../guard/disk.ts'
import type { Whereabouts } from '../host.ts'
import { Deadline } from '../limits.ts'
import { child, fromNative, resolveFrom } from '../paths.ts'
import type { Values } from '../policy/settings.ts'
import { writeLog } from '../state/log.ts'
import { addRecords, readRecords } from '../state/records.ts'
import type { State } from '../state/state.ts'
import { digest } from '../text/digest.ts'
import { printable } from '../text/printable.ts'
import { MINUTE_MS } from '../text/time.ts'
import { realPathOf } from '../undo/real-path.ts'
import { nameOf } from '../undo/store.ts'
import { Workplace } from '../workplace.ts'
import { addNotes, type Carried, type Dated, type Note, readJournals } from './journal.ts'
import { sightingOf } from './observe.ts'

export const CHECKPOINT_WAIT_MS = 1_000
const CHECKPOINT_LIMIT_MS = 2 * MINUTE_MS
const TURN_END_LIMIT_MS = 8_000
/** Every call asks for the present turn, and must not slow down as turns add up. */
const LAST_TURN_CHARACTERS = 8_000

interface Outcome {
  /** Whether the project's irreplaceable files were listed. If there were none, there is no name. */
  readonly isTaken: boolean
  readonly name?: string | undefined
  /** What is not covered, as a sentence. */
  readonly gap?: string | undefined
}

export interface Turn {
  readonly startedMs: number
  readonly prompt: string
  readonly project: string
  /** Undefined while it is being taken. */
  checkpoint?: Outcome
  isOpen: boolean
  /** The digests of what the user was told in it. */
  readonly told: string[]
}

type TurnRecord =
  | { kind: 'start'; prompt: string; project: string }
  | ({ kind: 'checkpoint'; turn: number } & Outcome)
  | { kind: 'told'; turn: number; digest: string }
  | { kind: 'end'; turn: number }

export function noCheckpoint(error: unknown): string {
  return `jackline undo: ${failure(error)}.`
}

function failure(error: unknown): string {
  return `no checkpoint was taken, because ${printable(messageOf(error))}`
}

export class Conversation {
  readonly key: string

  constructor(
    readonly id: string,
    readonly state: State,
    private readonly where: Whereabouts,
    private readonly pluginOptions: Values,
  ) {
    this.key = digest(id)
  }

  /** Oldest first. */
  async turns(characters?: number): Promise<Turn[]> {
    const files = await this.state.list('turns', this.key)
    const records = await readRecords<Dated<TurnRecord>>(
      this.state,
      'turns',
      files.map(({ name }) => ({ name: child(this.key, name) })),
      characters,
    )
    const turns: Turn[] = []
    for (const record of records.sort((a, b) => a.atMs - b.atMs)) {
      if (record.kind === 'start') {
        // Calls that run side by side may each find the turn unstarted.
        const isRepeated = turns.at(-1)?.isOpen && turns.at(-1)?.prompt === record.prompt
        if (!isRepeated)
          turns.push({ startedMs: record.atMs, prompt: record.prompt, project: record.project, isOpen: true, told: [] })
        continue
      }
      const turn = turns.findLast(({ startedMs }) => startedMs === record.turn)
      if (turn && record.kind === 'checkpoint') turn.checkpoint ??= record
      else if (turn && record.kind === 'told') turn.told.push(record.digest)
      else if (turn) turn.isOpen = false
    }
    return turns
  }

  /** The open turn, unless it answers another prompt than this. */
  async presentTurn(prompt?: string): Promise<Turn | undefined> {
    const turn = (await this.turns(LAST_TURN_CHARACTERS)).at(-1) ?? (await this.turns()).at(-1)
    return turn?.isOpen && turn.prompt === (prompt ?? turn.prompt) ? turn : undefined
  }

  /** Also ends a turn that was interrupted, and returns what there is to say of that one. */
  async beginTurn(prompt: string): Promise<string[]> {
    const notices = await this.endTurn()
    const { project } = await this.workplace(TURN_END_LIMIT_MS)
    await this.state.prepare()
    await this.record({ kind: 'start', prompt, project })
    return notices
  }

  async checkpoint(): Promise<void> {
    const turn = await this.presentTurn()
    if (!turn || turn.checkpoint) return
    const outcome = await this.workplace(CHECKPOINT_LIMIT_MS)
      .then(async (workplace): Promise<Outcome> => {
        if (!workplace.isProject) return { isTaken: false }
        const snapshot = await (await import('../undo/checkpoint.ts')).takeCheckpoint(workplace)
        return {
          isTaken: true,
          name: snapshot && nameOf(snapshot),
          gap: snapshot?.leftOut && `the checkpoint leaves out ${snapshot.leftOut}`,
        }
      })
      .catch((error: unknown) => ({ isTaken: false, gap: failure(error) }))
    await this.record({ kind: 'checkpoint', turn: turn.startedMs, ...outcome })
  }

  /** What the present turn's checkpoint does not cover, unless the user has been told. */
  async uncovered(isLate: boolean): Promise<string[]> {
    const turns = await this.turns()
    const turn = turns.at(-1)
    if (!turn) return []
    const late = `the checkpoint is not finished, so until it is, nothing covers unsaved files in ${printable(turn.project)} against programs that cannot be read`
    const gap = turn.checkpoint ? turn.checkpoint.gap : isLate && late
    if (!gap) return []
    // A file that keeps growing is no news, but a late checkpoint is in each turn.
    const said = digest(gap.replace(/\([^()]*\)/g, ''))
    if ((turn.checkpoint ? turns : [turn]).some(({ told }) => told.includes(said))) return []
    await this.record({ kind: 'told', turn: turn.startedMs, digest: said })
    return [`jackline undo: ${gap}.`]
  }

  async endTurn(): Promise<string[]> {
    const turn = await this.presentTurn()
    if (!turn) return []
    const notices = await this.uncovered(false)
    await this.record({ kind: 'end', turn: turn.startedMs })
    const name = turn.checkpoint?.name
    const lost = name ? this.vanishedIn(turn, name) : Promise.resolve([])
    return notices.concat(
      await lost.catch((error: unknown) => [
        `jackline undo: could not look for vanished files, because ${printable(messageOf(error))}.`,
      ]),
    )
  }

  /** `file` is the one file that the call changes, if it is such a call. */
  async beginCall(call: string, { project }: Turn, file?: string): Promise<void> {
    if (file === undefined) return this.note([{ kind: 'begin', call, project }])
    const { cwd, platform } = this.where
    const disk = new Disk(this.state.host, platform, new Deadline(this.state.host.now))
    const path = await realPathOf(resolveFrom(fromNative(cwd, platform), fromNative(file, platform)), disk)
    await this.note([await sightingOf(path, disk), { kind: 'begin', call, project, path }])
  }

  note(notes: readonly Note[], atMs?: number): Promise<void> {
    return addNotes(this.state, this.key, notes, atMs)
  }

  private async vanishedIn({ startedMs, project }: Turn, checkpoint: string): Promise<string[]> {
    const { openCheckpoint } = await import('../undo/checkpoint.ts')
    const { recordVanished } = await import('../undo/vanished.ts')
    const { someOf } = await import('../undo/wording.ts')
    const workplace = await this.workplace(TURN_END_LIMIT_MS)
    const carries = async (): Promise<Carried[]> => {
      const journal = (await readJournals(this.state, this.key, Number.POSITIVE_INFINITY)).get(this.key)
      return journal?.carries.filter(({ atMs }) => atMs >= startedMs) ?? []
    }
    const { snapshot, unsaved } = await recordVanished(
      await openCheckpoint(workplace, checkpoint),
      { startedMs, carries },
      workplace,
    )
    const reports = [
      snapshot && { what: snapshot.holds, snapshot: snapshot.id, next: `To get it back: jackline undo ${snapshot.id}` },
      unsaved.length > 0 && {
        what: someOf(unsaved, project),
        snapshot: undefined,
        next: 'The checkpoint had left it out.',
      },
    ].filter((report) => !!report)
    const notices = reports.map(async ({ what: named, snapshot, next }) => {
      const what = await workplace.hideKept(named)
      await writeLog(this.state, { project, event: 'vanish', what, snapshot, conversation: this.id })
      return `jackline undo: unsaved work vanished or was emptied during the turn: ${what}. ${next}`
    })
    return Promise.all(notices)
  }

  private record(record: TurnRecord): Promise<void> {
    return addRecords(this.state, 'turns', child(this.key, 'turns'), [{ ...record, atMs: this.state.host.now() }])
  }

  /** Looks from the project's own folder, since the agent may have removed its working one. */
  private async workplace(limitMs: number): Promise<Workplace> {
    const { cwd, project = cwd } = this.where
    return Workplace.open(this.state, { ...this.where, cwd: project, project }, this.pluginOptions, limitMs)
  }
}
