import { Inspection } from '../core/guard/inspection.ts'
import type { Host } from '../core/host.ts'
import { Deadline } from '../core/limits.ts'
import { PLATFORM } from './node-host.ts'

/** A look from the first of these folders that is there. */
export async function inspectFrom(
  folders: readonly (string | undefined)[],
  project: string | undefined,
  host: Host,
  limitMs: number,
): Promise<Inspection> {
  for (const cwd of folders) {
    const inspection =
      cwd && (await Inspection.open(host, { cwd, project, platform: PLATFORM }, new Deadline(host.now, limitMs)))
    if (inspection) return inspection
  }
  throw new Error(`the folder ${folders[0]} is not there`)
}
