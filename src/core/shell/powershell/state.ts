import { commonStart } from '../chain.ts'
import { ANY } from '../unknown.ts'
import type { Moment, Status } from '../world.ts'
import { eitherOf, type Value } from './value.ts'

/** A folder that the script may be in, with what has certainly run on the way there. */
export interface Track {
  readonly cwd: string
  readonly failedCd?: string | undefined
  readonly moment: Moment
  /** Of the last command, with the moments that asking about it would make certain. */
  readonly status: Status
  readonly ifOk: Moment
  readonly ifFailed: Moment
}

/** Never changed in place, since branches share it. With no tracks, nothing runs. */
export interface State {
  /** By name in lower case. Those of the environment start with `env:`. */
  readonly variables: ReadonlyMap<string, Value>
  readonly folderStack: readonly string[]
  readonly tracks: readonly Track[]
}

const MOST_TRACKS = 6

export function mergeStates(states: readonly State[]): State {
  const live = states.filter(({ tracks }) => tracks.length > 0)
  const [first = states[0] as State] = live
  if (live.length < 2) return first
  let tracks = live.flatMap((state) => state.tracks)
  if (new Set(tracks.map(({ cwd }) => cwd)).size > MOST_TRACKS) tracks = tracks.map((track) => ({ ...track, cwd: ANY }))
  const folders = [...new Set(tracks.map(({ cwd }) => cwd))]
  return {
    variables: mergeVariables(live.map(({ variables }) => variables)),
    folderStack: first.folderStack,
    tracks: folders.map((folder) => tracks.filter(({ cwd }) => cwd === folder).reduce(mergeTracks)),
  }
}

function mergeTracks(a: Track, b: Track): Track {
  const shared = (field: 'ifOk' | 'ifFailed', ruledOutBy: Status): Moment =>
    a.status === ruledOutBy ? b[field] : b.status === ruledOutBy ? a[field] : commonStart(a[field], b[field])
  return {
    ...a,
    moment: commonStart(a.moment, b.moment),
    status: a.status === b.status ? a.status : 'either',
    ifOk: shared('ifOk', 'failed'),
    ifFailed: shared('ifFailed', 'ok'),
  }
}

function mergeVariables(all: readonly State['variables'][]): State['variables'] {
  if (all.every((variables) => variables === all[0])) return all[0] as State['variables']
  const names = new Set(all.flatMap((variables) => [...variables.keys()]))
  const valuesOf = (name: string): Value[] =>
    all.map((variables) => variables.get(name) ?? (name.startsWith('env:') ? ANY : null))
  return new Map([...names].map((name) => [name, eitherOf(valuesOf(name))]))
}
