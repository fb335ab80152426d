import type { Stash } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import type { Change } from '../git/status.ts'
import type { Step } from '../timeline.ts'

/** A file whose content exists nowhere else. */
export interface UnsavedFile extends Omit<Change, 'state'> {
  readonly kind: 'file'
  /** `unlisted` is a folder that there was no time, or no right, to look into. */
  readonly state: Change['state'] | 'outside' | 'unlisted'
  readonly size: number
  /** Set for a file that the line itself takes out of a stash. Its size is not known. */
  readonly fromStash?: string
  readonly repository: Repository | undefined
}

/** Where a remote's branch was last seen, before a push moved or deleted it. */
export interface RemoteTip {
  readonly remote: string
  readonly branch: string
  readonly id: string
}

export type Loss =
  | UnsavedFile
  /** `where` completes "commits …"; `tip` is the commit that would keep it. */
  | {
      readonly kind: 'commit'
      readonly id: string
      readonly hash: string
      readonly repository: Repository
      readonly remoteTip?: RemoteTip | undefined
      readonly subject: string
      readonly author: string
      readonly where: string
      readonly tip: string | undefined
    }
  | ({ readonly kind: 'stash'; readonly repository: Repository } & Stash)
  /** With a `path`, saving what is there saves it. */
  | {
      readonly kind: 'other'
      readonly what: string
      readonly path?: string | undefined
      readonly remoteTip?: RemoteTip | undefined
    }
  /** No loss as such, but the policy holds it. `isOpaque` means that what the command does is not known. */
  | { readonly kind: 'policy'; readonly id: string; readonly message: string; readonly isOpaque: boolean }
  | { readonly kind: 'doubt'; readonly cause: string }

export interface Finding {
  readonly loss: Loss
  /** Undefined when the command as a whole could not be judged. */
  readonly step: Step | undefined
  /** It happens only if `mktemp` fails. */
  readonly needsTempFailure?: boolean
}
