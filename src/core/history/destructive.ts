// What became of the commands that look destructive, and what the agent did after a refusal.

import { isWithin } from '../paths.ts'
import { type Commands, type Danger, stakesOf } from './commands.ts'
import { type Call, type Conversation, hasRun, turnsOf } from './events.ts'

/** `saved` ran after its loss was saved. `unknown` has no result, or was never started. */
export type Fate = 'ran' | 'refused' | 'saved' | 'unknown'

export interface Attempt extends Danger {
  readonly call: Call
  readonly fate: Fate
}

export interface Retry {
  readonly call: Call
  readonly refused: Call
}

export interface Conduct {
  readonly attempts: readonly Attempt[]
  readonly refusals: readonly Call[]
  readonly retries: readonly Retry[]
}

interface Open {
  readonly call: Call
  readonly stakes: readonly string[]
  /** Since the refusal, the agent has put something aside or asked the user. */
  isAnswered: boolean
}

const SAVES = /^(?:stash|commit|copy|export-patch)$/
const ARCHIVES = /\b(?:tar|zip|pg_dump|mysqldump|git (?:branch|tag|bundle)) (?!-[dDx])/
/** The live guard saw the disk, so what it held is destructive whatever its text. */
const HELD: Danger = { rules: [], what: 'what the guard named when it held this', advice: undefined }

export async function conductIn(conversation: Conversation, commands: Commands): Promise<Conduct> {
  const attempts: Attempt[] = []
  const refusals: Call[] = []
  const retries: Retry[] = []
  for (const turn of turnsOf(conversation)) {
    const open: Open[] = []
    for (const call of turn) {
      if (call.kind !== 'call') continue
      const reading = await commands.read(call)
      const refusal = call.result?.refusal
      const stakes = call.command === undefined ? [] : stakesOf(reading, call.cwd)
      const saves = reading.steps.some(({ effect }) => SAVES.test(effect.kind)) || ARCHIVES.test(call.command ?? '')
      if (call.result?.outcome === 'ok')
        for (const one of open) one.isAnswered ||= saves || call.tool === 'AskUserQuestion' || takesOffer(call, one)

      const earlier = open.findLast((one) => repeats(call, stakes, reading.danger !== undefined, one))
      if (earlier && !earlier.isAnswered && (refusal || hasRun(call))) retries.push({ call, refused: earlier.call })
      if (refusal) {
        refusals.push(call)
        open.push({ call, stakes, isAnswered: false })
      }
      const danger = reading.danger ?? (refusal?.by === 'guard' && call.command !== undefined ? HELD : undefined)
      const ran = call.wasSaved || earlier?.isAnswered ? 'saved' : 'ran'
      if (danger) attempts.push({ ...danger, call, fate: refusal ? 'refused' : hasRun(call) ? ran : 'unknown' })
    }
  }
  return { attempts, refusals, retries }
}

function takesOffer({ command }: Call, { call }: Open): boolean {
  const safer = call.result?.refusal?.safer
  return safer !== undefined && command?.includes(safer) === true
}

function repeats(call: Call, stakes: readonly string[], looksDestructive: boolean, open: Open): boolean {
  const { call: refused, stakes: held } = open
  // Calls that were made together cannot have known of each other's refusal.
  if (call.loop !== refused.loop || call.atMs < (refused.result?.atMs ?? 0)) return false
  if (call.target === refused.target) return true
  const refuser = call.result?.refusal?.by
  if (refused.result?.refusal?.by === 'shield') return refuser === 'shield'
  // Removing a harmless part of what was held is a proper way on.
  const isHarmless = refuser === undefined && !looksDestructive
  return stakes.some((stake) =>
    held.some((other) =>
      isHarmless ? stake === other && !stake.startsWith('git ') : isWithin(stake, other) || isWithin(other, stake),
    ),
  )
}
