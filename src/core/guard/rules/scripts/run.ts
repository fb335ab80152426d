import { CannotTell } from '../../../limits.ts'
import { isWithin } from '../../../paths.ts'
import { ANY } from '../../../shell/unknown.ts'
import type { Call, Origin } from '../../../shell/world.ts'
import { NOTHING, type Reading, type Surroundings } from '../rule.ts'

const MOST_SCRIPT_DEPTH = 5
const LONGEST_SCRIPT = 100_000

/** Text with none of these can lose nothing, and is not worth running in thought. */
const MAY_LOSE = />|\b(?!(?:tsc|tsx|eslint|biome|prettier|vitest|jest|vite|next|esbuild|webpack|echo|pytest)\b)[a-z]/i

export interface Passage {
  readonly text: string
  /** `$0` and the arguments. */
  readonly positional?: readonly string[]
  readonly options?: readonly string[]
}

/** The text of a file that says what to run. Undefined if it cannot be seen, or lies too deep in other scripts. */
export async function scriptText(
  path: string,
  call: Call,
  { files, launcher, inspection }: Surroundings,
): Promise<string | undefined> {
  if (call.machine !== undefined || (call.origin?.depth ?? 0) >= MOST_SCRIPT_DEPTH) return undefined
  if (!inspection) launcher.world.meetUnknownCode()
  const text = await files.read(path)
  return text === ANY || text === '' || text.length > LONGEST_SCRIPT
    ? undefined
    : text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')
}

/** Runs the passages of one file in turn, each in a shell of its own. What cannot be followed is an opaque program. */
export async function runPassages(
  passages: readonly Passage[],
  { path, name, cwd }: { path: string; name: string; cwd: string },
  call: Call,
  { files, launcher, inspection, followsHarmless }: Surroundings,
): Promise<Reading> {
  const isTyped = files.wasWritten(path) && !call.origin?.isStored
  const origin: Origin = {
    name: call.origin?.name ?? name,
    depth: (call.origin?.depth ?? 0) + 1,
    isStored: !isTyped,
    isProjects: !isTyped && !!inspection?.places.projects.some((project) => isWithin(files.absolute(path), project)),
  }
  let { moment } = call
  const followed = passages.filter(({ text }) => followsHarmless || MAY_LOSE.test(text))
  for (const { text, positional = ['sh'], options = [] } of followed) {
    try {
      moment = (await launcher.runScript(text, { ...call, cwd, moment, origin }, positional, options)).moment
    } catch (error) {
      if (!(error instanceof CannotTell) || isTyped) throw error
      return NOTHING
    }
  }
  return { effects: [], moment, isFallible: true }
}
