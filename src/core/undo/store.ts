// A snapshot exists once its manifest does, and that is renamed into place only after every part is written.

import type { State } from '../state/state.ts'
import { digest } from '../text/digest.ts'
import type { Workplace } from '../workplace.ts'
import { Damaged, manifestText, parseManifest, type SavedEntry, type Snapshot, type SnapshotKind } from './format.ts'
import { hashFiles } from './hash.ts'

/** What a manifest's file name says, which is enough to choose one without reading any. */
export interface Listed {
  readonly name: string
  readonly projectKey: string
  readonly timeMs: number
  readonly kind: SnapshotKind
  readonly id: string
}

const MANIFEST_NAME = /^([0-9a-f]{16})-(\d+)-(command|checkpoint|turn|undo)-([0-9a-f]{8})\.json$/

/** Newest first. */
export async function listSnapshots(state: State, project?: string): Promise<Listed[]> {
  const wanted = project && digest(project)
  return (await state.list('snapshots'))
    .flatMap(({ name }): Listed[] => {
      const [, projectKey, time, kind, id = ''] = MANIFEST_NAME.exec(name) ?? []
      if (!projectKey || (wanted && projectKey !== wanted)) return []
      return [{ name, projectKey, timeMs: Number(time), kind: kind as SnapshotKind, id }]
    })
    .sort((a, b) => b.timeMs - a.timeMs)
}

export async function openSnapshot(state: State, { name, id }: Pick<Listed, 'name' | 'id'>): Promise<Snapshot> {
  return parseManifest(await state.host.read(state.path('snapshots', name)), id)
}

export function nameOf({ project, timeMs, kind, id }: Snapshot): string {
  return `${digest(project)}-${timeMs}-${kind}-${id}.json`
}

export function commitSnapshot(state: State, snapshot: Snapshot): Promise<void> {
  return state.replace('snapshots', nameOf(snapshot), manifestText(snapshot))
}

/** For a snapshot whose parts no other shares. */
export async function discardSnapshot(state: State, snapshot: Snapshot): Promise<void> {
  await state.host.remove(state.path('snapshots', nameOf(snapshot)))
  await Promise.all(Object.keys(snapshot.parts).map((name) => state.host.remove(state.path('parts', name))))
}

export async function entriesOf(state: State, { id, lists }: Snapshot): Promise<SavedEntry[]> {
  try {
    const texts = await Promise.all(lists.map((name) => state.host.read(state.path('parts', name))))
    return texts.flatMap((text): SavedEntry[] => JSON.parse(text))
  } catch {
    throw new Damaged(id, 'its list of files cannot be read')
  }
}

/** The first of these parts that is gone or has another size. It costs no reading. */
export async function missingPart(state: State, parts: Snapshot['parts']): Promise<string | undefined> {
  const names = Object.keys(parts)
  const found = await Promise.all(names.map((name) => state.host.stat(state.path('parts', name))))
  return names.find((name, at) => found[at]?.size !== parts[name]?.bytes)
}

export async function verify({ id, parts }: Snapshot, workplace: Workplace): Promise<void> {
  const { state } = workplace
  const missing = await missingPart(state, parts)
  if (missing) throw new Damaged(id, `its part ${missing} is missing or has the wrong size`)
  const names = Object.keys(parts)
  const hashes = await hashFiles(
    names.map((name) => state.path('parts', name)),
    workplace,
  )
  const changed = names.find((name, at) => hashes[at] !== parts[name]?.hash)
  if (changed) throw new Damaged(id, `its part ${changed} does not match its checksum`)
}
