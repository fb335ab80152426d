// What is stored. Users' snapshots must open in every later release: see "Stored formats" in docs/architecture.md.

import type { RemoteTip } from '../guard/losses/loss.ts'
import { digest } from '../text/digest.ts'

const VERSION = 1

/**
 * A `command` snapshot is taken before a command, a `checkpoint` before a turn, and an `undo` before a restore. A
 * `turn` is the part of a checkpoint that was gone when the turn ended.
 */
export type SnapshotKind = 'command' | 'checkpoint' | 'turn' | 'undo'

export interface SavedEntry {
  readonly path: string
  /** `absent` records that nothing was there. */
  readonly kind: 'file' | 'folder' | 'link' | 'absent'
  readonly size: number
  readonly modifiedMs: number
  /** The archive that holds it. A file without one was left out. */
  readonly archive?: string | undefined
  /** In a checkpoint, which has no folders: the owner-only one that it was in. */
  readonly privateFolder?: string | undefined
  /** In a checkpoint, to tell when only this has changed. */
  readonly mode?: number | undefined
  /** A clean file that is restored only along with HEAD. Git could make it too, but not with its own mode and line ends. */
  readonly followsHead?: true
  /** Its lines in git's index, as `mode id stage`, or `announced` after `git add -N`. Set only if git could change them. */
  readonly index?: readonly string[] | undefined
}

export interface SavedRef {
  readonly name: string
  readonly id: string
  /** A branch's settings, such as its upstream. */
  readonly config: readonly (readonly [key: string, value: string])[]
}

export interface SavedStash {
  readonly id: string
  readonly subject: string
  readonly isLost: boolean
}

export interface SavedRepository {
  readonly root: string
  readonly gitDir: string
  /** The branch's full name, or the commit of a detached HEAD. Set if HEAD could be pointed elsewhere. */
  readonly head?: string | undefined
  /** The commit that the saved index lines and a stopped merge belong to. */
  readonly headCommit?: string | undefined
  readonly refs: readonly SavedRef[]
  /** The whole list, newest first, if any of it could go. */
  readonly stashes: readonly SavedStash[]
  readonly remoteTips: readonly RemoteTip[]
  /** The tips of lost commits that no ref had. */
  readonly strays: readonly string[]
  /** An archive with a git pack of the objects that all these need. */
  readonly pack?: string | undefined
}

export interface Part {
  readonly bytes: number
  /** Git's SHA-1 id of its content. */
  readonly hash: string
}

export interface Snapshot {
  readonly id: string
  readonly kind: SnapshotKind
  readonly timeMs: number
  readonly project: string
  readonly command?: string | undefined
  /** What it holds, in a few words. */
  readonly holds: string
  readonly files: number
  readonly bytes: number
  /** What it does not hold, in a few words. */
  readonly leftOut?: string | undefined
  /** Every stored file that it needs, by name. Checkpoints share the archives of files that did not change. */
  readonly parts: Readonly<Record<string, Part>>
  /** The parts that are JSON arrays of its entries. */
  readonly lists: readonly string[]
  readonly repositories: readonly SavedRepository[]
}

export function isFromCheckpoint({ kind }: { kind: SnapshotKind }): boolean {
  return kind === 'checkpoint' || kind === 'turn'
}

export class Damaged extends Error {
  constructor(id: string, how: string) {
    super(`snapshot ${id} is damaged: ${how}. Nothing was changed`)
  }
}

export function manifestText(snapshot: Snapshot): string {
  return `${JSON.stringify({ version: VERSION, checksum: digest(JSON.stringify(snapshot)), snapshot })}\n`
}

export function parseManifest(text: string, id: string): Snapshot {
  let manifest: { version?: unknown; checksum?: unknown; snapshot?: Snapshot } | null
  try {
    manifest = JSON.parse(text.trim())
  } catch {
    throw new Damaged(id, 'its manifest is not valid JSON')
  }
  const { version, checksum, snapshot } = manifest ?? {}
  if (typeof version === 'number' && version > VERSION) {
    throw new Error(`snapshot ${id} has format ${version}, which needs a newer Jackline`)
  }
  if (version !== VERSION || !snapshot || checksum !== digest(JSON.stringify(snapshot))) {
    throw new Damaged(id, 'its manifest does not match its checksum')
  }
  return snapshot
}
