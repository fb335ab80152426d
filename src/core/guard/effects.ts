// What a command does. Rules say only this; whether anything is lost by it is decided in `losses/`.

import type { Stream } from '../shell/stream.ts'

export type FileEffect =
  | { kind: 'delete'; path: string; isRecursive: boolean }
  /** Replaces a file's content. `from` is the file on disk whose content it takes. */
  | { kind: 'overwrite'; path: string; followsLink: boolean; from?: string | undefined }
  | { kind: 'append'; path: string; content: Stream }
  | { kind: 'create'; path: string; as: 'file' | 'folder' | 'link'; linkTarget?: string }
  | { kind: 'copy'; from: string; to: string }
  | { kind: 'move'; from: string; to: string }
  /** Changes the owners or modes of a whole tree. */
  | { kind: 'permissions'; path: string }

/** A loss that no look at the disk could rule out, or a reason why it cannot be worked out. */
export type StatedEffect = { kind: 'destroy'; what: string } | { kind: 'doubt'; cause: string }

export interface Discard {
  kind: 'discard'
  /** None means the whole working tree. */
  pathspecs: readonly string[]
  /** Which changes go: those not staged, those staged, both, or those to files that `source` has. */
  reach: 'unstaged' | 'staged' | 'tracked' | 'overlay'
  source?: string | undefined
  /** As in `git checkout x y`, where only the repository knows whether `x` is a revision. */
  mayStartWithRevision?: boolean
  /** It happens only if `source` is a revision. */
  needsSource?: boolean
  /** It happens only if a merge or a rebase has stopped part of the way. */
  needsMerge?: boolean
  /** The clean files among them go too. */
  removesFiles?: boolean
}

export interface PushUpdate {
  /** Empty to delete; `*` for every branch. */
  from: string
  to: string | undefined
  force: 'none' | 'lease' | 'plain'
}

/** How far a command reaches. Each includes those before it. */
export type Takes = 'tracked' | 'untracked' | 'ignored'

export type IndexChange =
  | { kind: 'stage'; pathspecs: readonly string[]; takes: Takes }
  /** `unstage` puts the index back to the last commit, `untrack` empties it, and `announce` is `git add -N`. */
  | { kind: 'unstage' | 'untrack' | 'announce'; pathspecs: readonly string[] }

export type WorktreeEffect =
  | Discard
  | { kind: 'clean'; flags: readonly string[]; pathspecs: readonly string[]; needsConfig: boolean }
  | IndexChange
  | { kind: 'commit'; pathspecs: readonly string[]; takesUnstaged: boolean }
  /** The diff of these files is written to `to`. */
  | { kind: 'export-patch'; pathspecs: readonly string[]; includesStaged: boolean; to: string }
  | { kind: 'remove-worktree'; name: string; isForced: boolean }

export type StashEffect =
  | { kind: 'stash'; pathspecs: readonly string[]; takes: 'staged' | Takes }
  | { kind: 'apply-stash'; name: string; isPopped: boolean }
  /** No name means all of them. */
  | { kind: 'drop-stash'; name: string | undefined }

export type RefEffect =
  /** `ref` may be `HEAD`. With `keepsContent` the commits left behind live on as uncommitted changes. */
  | { kind: 'set-ref'; ref: string; to: string; isForced: boolean; keepsContent?: boolean }
  /** Unforced, git itself refuses to lose commits. `successor` is the new name of a branch that is renamed. */
  | { kind: 'drop-ref'; ref: string; isForced: boolean; evenIfCurrent?: boolean; successor?: string }
  | { kind: 'switch'; to: string; isDetaching: boolean }
  /** The current branch takes in a revision's commits. */
  | { kind: 'integrate'; revision: string; awaitsCommit: boolean }
  | { kind: 'fetch' }
  | { kind: 'push'; remote: string | undefined; updates: readonly PushUpdate[]; leases: readonly string[] }
  | { kind: 'expire-reflog' }
  | { kind: 'prune-objects' }

/** `folder` is where git runs, when that is not the command's own working folder. */
export type GitEffect = (WorktreeEffect | StashEffect | RefEffect) & { folder?: string }

export type Effect = FileEffect | StatedEffect | GitEffect

const NOT_GIT = new Set(['delete', 'overwrite', 'append', 'create', 'copy', 'move', 'permissions', 'destroy', 'doubt'])

export function isGitEffect(effect: Effect): effect is GitEffect {
  return !NOT_GIT.has(effect.kind)
}

/** The others matter only for what they change about a later destructive one. */
export function isDestructive(effect: Effect): boolean {
  switch (effect.kind) {
    case 'set-ref':
      return effect.isForced && !effect.keepsContent
    case 'drop-ref':
      return effect.isForced
    case 'push':
      return effect.updates.some(({ from, force }) => from === '' || force !== 'none')
    case 'delete':
    case 'overwrite':
    case 'permissions':
    case 'destroy':
    case 'doubt':
    case 'discard':
    case 'clean':
    case 'remove-worktree':
    case 'drop-stash':
    case 'expire-reflog':
    case 'prune-objects':
      return true
    default:
      return false
  }
}
