// Anyone who can commit to a project can write its policy files, so they loosen a guard only as the user last saw them.

import type { Inspection } from '../guard/inspection.ts'
import { child } from '../paths.ts'
import { parseRecord, recordText } from '../state/records.ts'
import { type State, stateRoot } from '../state/state.ts'
import { digest } from '../text/digest.ts'
import { PROJECT_FILES, readPolicyFile } from './files.ts'

interface Trusted {
  readonly project: string
  /** The text of each file, by its path in the project. */
  readonly files: Readonly<Record<string, string>>
}

export async function policyFilesOf(project: string, inspection: Inspection): Promise<Trusted['files']> {
  const texts = await Promise.all(PROJECT_FILES.map((file) => readPolicyFile(child(project, file), inspection)))
  return Object.fromEntries(PROJECT_FILES.flatMap((file, at) => (texts[at] ? [[file, texts[at]]] : [])))
}

export function trust(trusted: Trusted, state: State): Promise<void> {
  return state.replace('trust', nameOf(trusted.project), recordText(trusted))
}

export function distrust(project: string, state: State): Promise<void> {
  return state.host.remove(state.path('trust', nameOf(project)))
}

export async function isTrusted(project: string, inspection: Inspection): Promise<boolean> {
  const { host, disk } = inspection
  const root = await stateRoot(host, disk.platform).catch(() => undefined)
  const trusted = parseRecord<Trusted>(root && (await disk.read(child(root, `trust/${nameOf(project)}`))))
  if (trusted?.project !== project) return false
  return Object.entries(await policyFilesOf(project, inspection)).every(([file, text]) => trusted.files[file] === text)
}

function nameOf(project: string): string {
  return `${digest(project)}.json`
}
