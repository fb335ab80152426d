// What `undo` prints, as text and as JSON.

import { parentOf } from '../paths.ts'
import { counted, formatBytes, grouped } from '../text/numbers.ts'
import { printable } from '../text/printable.ts'
import { aligned } from '../text/table.ts'
import { localTime } from '../text/time.ts'
import type { Workplace } from '../workplace.ts'
import { isFromCheckpoint, type Snapshot, type SnapshotKind } from './format.ts'
import type { GitChanges } from './git-changes.ts'
import { hasChanges, type Restoration } from './restore.ts'
import type { Listed } from './store.ts'
import { pushBack, someOf } from './wording.ts'

export interface Described {
  readonly text: string
  readonly json: object
}

const MOST_LISTED = 20
const MOST_STRAYS = 5

const OCCASIONS: Record<SnapshotKind, string> = {
  command: 'a command',
  checkpoint: 'the start of a turn',
  turn: 'gone after a turn',
  undo: 'an undo',
}

function asJson({ id, kind, timeMs, project, command, holds, files, bytes, leftOut }: Snapshot): object {
  return { id, kind, time: new Date(timeMs).toISOString(), project, command, holds, files, bytes, leftOut }
}

export function describeList(all: readonly (Snapshot | (Listed & { error: string }))[], project: string): Described {
  const newestCheckpoints = all.filter(({ kind }) => kind === 'checkpoint').slice(0, 3)
  const shown = all.filter((one) => one.kind !== 'checkpoint' || newestCheckpoints.includes(one))
  const rows = shown.flatMap((one) => {
    const [what, holds] =
      'error' in one
        ? [`(${OCCASIONS[one.kind]})`, one.error]
        : [
            one.command ?? `(${OCCASIONS[one.kind]})`,
            `${one.holds}${one.bytes > 0 ? ` (${formatBytes(one.bytes)})` : ''}`,
          ]
    return [`${one.id}  ${localTime(one.timeMs)}  ${what}`, `          ${holds}`]
  })
  const older = all.length - shown.length
  const lines = rows.length > 0 ? ['Snapshots, newest first:', ...rows] : [`There are no snapshots of ${project}.`]
  return {
    text: [...lines, ...(older > 0 ? [`and ${counted(older, 'older checkpoint')}, which --json lists`] : [])]
      .map(printable)
      .join('\n'),
    json: all.map((one) =>
      'error' in one
        ? { id: one.id, kind: one.kind, time: new Date(one.timeMs).toISOString(), error: one.error }
        : asJson(one),
    ),
  }
}

export function describeRestoration(restoration: Restoration, { inspection }: Workplace): Described {
  const { snapshot, files, git, isApplied, undo } = restoration
  const filled = new Set(files.map(({ to }) => parentOf(to)))
  const fileRows = files
    .filter(({ entry, action, to }) => entry.kind !== 'folder' || action === 'replace' || !filled.has(to))
    .map(({ action, to, entry }) => [action, inspection.places.show(to) + (entry.kind === 'folder' ? '/' : '')])
  // What is overwritten or removed matters most, so it is never what a long list hides.
  fileRows.sort(([a], [b]) => Number(a === 'restore') - Number(b === 'restore'))
  const rest = fileRows.length - MOST_LISTED
  const gitRows = git.flatMap(rowsOf)
  const rows = [...fileRows.slice(0, MOST_LISTED), ...(rest > 0 ? [['', `and ${grouped(rest)} more`]] : []), ...gitRows]
  const occasion = snapshot.command ? `before \`${snapshot.command}\`` : OCCASIONS[snapshot.kind]
  const notes = notesOn(restoration)
  const lines = [
    `Snapshot ${snapshot.id}, ${localTime(snapshot.timeMs)}, ${occasion}`,
    hasChanges(restoration) ? (isApplied ? 'Done:' : 'Restoring it would:') : nothingToDo(restoration),
    ...aligned(rows).map((line) => `  ${line}`),
    ...notes,
    ...(undo ? [`To take this back: jackline undo ${undo.id}`] : []),
  ]
  return {
    text: lines.map(printable).join('\n'),
    json: {
      snapshot: asJson(snapshot),
      restored: isApplied && hasChanges(restoration),
      files: files.map(({ action, to }) => ({ action, path: to })),
      git: gitRows.map((row) => row.join(' ')),
      notes,
      undo: undo?.id,
    },
  }
}

export function summaryOf({ snapshot, files, git }: Restoration): string {
  const paths = files.flatMap(({ entry, to }) => (entry.kind === 'folder' ? [] : to))
  return [someOf(paths, snapshot.project), ...git.flatMap(rowsOf).map(([, what]) => printable(what ?? ''))]
    .filter(Boolean)
    .slice(0, 4)
    .join('; ')
}

function nothingToDo({ snapshot, choice }: Restoration): string {
  return isFromCheckpoint(snapshot) && choice.paths.length === 0
    ? 'None of its files is missing or empty. Name a path to get its earlier content back.'
    : 'There is nothing to restore here: it is all as it was.'
}

function shortName(ref: string): string {
  return ref.startsWith('refs/')
    ? ref.replace(/^refs\/heads\//, 'branch ').replace(/^refs\/tags\//, 'tag ')
    : ref.slice(0, 7)
}

function rowsOf({ refs, head, lostStashes, index }: GitChanges): string[][] {
  return [
    ...refs.map(({ name, id, from, standsFor }) => {
      const reason = standsFor ? `, since ${shortName(standsFor)} has newer work or is in use` : ''
      return from
        ? ['move', `${shortName(name)} from ${shortName(from)} to ${shortName(id)}`]
        : ['restore', `${shortName(name)} at ${shortName(id)}${reason}`]
    }),
    ...(head ? [['switch', `to ${shortName(head.to)}`]] : []),
    ...lostStashes.map(({ subject }) => ['restore', `stash "${subject}"`]),
    ...(index.size > 0 ? [['restore', `what git's index had for ${counted(index.size, 'file')}`]] : []),
  ]
}

function notesOn({ snapshot, git, untouched, isApplied }: Restoration): string[] {
  const once = isApplied ? '' : ', after restoring with --yes'
  return [
    ...git
      .flatMap(({ saved }) => saved.remoteTips)
      .map((tip) => `To put ${tip.remote}/${tip.branch} back${once}: ${pushBack(tip)}`),
    ...git
      .flatMap(({ strays }) => strays.slice(0, MOST_STRAYS))
      .map((id) => `To keep a commit that no branch has${once}: git branch restored-${id.slice(0, 7)} ${id}`),
    ...untouched.map(
      ({ root }) => `Its commits, stashes and staged changes come back only in place, in the repository at ${root}.`,
    ),
    ...(snapshot.leftOut ? [`It does not hold ${snapshot.leftOut}.`] : []),
  ]
}
