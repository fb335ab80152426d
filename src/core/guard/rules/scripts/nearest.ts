import { ancestorsOf, child, normalize } from '../../../paths.ts'
import type { Call } from '../../../shell/world.ts'
import type { Surroundings } from '../rule.ts'
import { scriptText } from './run.ts'

export interface Manifest {
  readonly path: string
  readonly folder: string
  readonly text: string
}

/** The first file with one of these names, in the folder or, if it `climbs`, above it. */
export async function nearestManifest(
  names: readonly string[],
  start: string,
  climbs: boolean,
  call: Call,
  surroundings: Surroundings,
): Promise<Manifest | undefined> {
  const { files } = surroundings
  const from = normalize(files.absolute(start))
  for (const folder of climbs ? ancestorsOf(from) : [from]) {
    for (const path of names.map((name) => (name.startsWith('/') ? name : child(folder, name)))) {
      if (!(await files.stat(path, true))) continue
      const text = await scriptText(path, call, surroundings)
      return text === undefined ? undefined : { path, folder, text }
    }
  }
  return undefined
}
