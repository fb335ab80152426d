import { once } from '../../remember.ts'
import { isKnown } from '../../shell/unknown.ts'
import { type Stash, stashesOf } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import { isSureBefore, type Step } from '../timeline.ts'
import type { FileLedger } from './file-ledger.ts'
import type { Loss } from './loss.ts'
import type { Item } from './survey.ts'

interface Entry {
  /** One that was there before the command line. */
  readonly stash?: Stash
  /** For one that the line makes: where the file ledger keeps its content. */
  readonly folder?: string
  appliedBy?: Step
}

/** Follows one repository's stash list through a command line. */
export class StashLedger {
  private readonly entries: () => Promise<Entry[]>

  constructor(
    private readonly repository: Repository,
    private readonly files: FileLedger,
  ) {
    this.entries = once(async () => (await stashesOf(repository)).map((stash) => ({ stash })))
  }

  async push(folder: string): Promise<void> {
    ;(await this.entries()).unshift({ folder })
  }

  async apply(name: string, isPopped: boolean, step: Step): Promise<void> {
    const entries = await this.entries()
    const entry = entries[positionOf(name)]
    if (!entry) return
    entry.appliedBy = step
    if (entry.folder)
      this.files.duplicate(this.files.known(entry.folder, step), entry.folder, this.repository.root, step)
    if (isPopped) await this.drop(name, step)
  }

  /** No name, or an unknown one, stands for all of them. */
  async drop(name: string | undefined, step: Step): Promise<(Loss | Item)[]> {
    const entries = await this.entries()
    const position = name !== undefined && isKnown(name) ? positionOf(name) : Number.NaN
    const dropped = Number.isNaN(position) ? entries.splice(0) : entries.splice(position, 1)
    return dropped.flatMap(({ stash, folder, appliedBy }): (Loss | Item)[] => {
      if (folder) return this.files.remove(this.files.known(folder, step), step)
      return stash && !(appliedBy && isSureBefore(appliedBy, step)) ? [{ kind: 'stash', ...stash }] : []
    })
  }
}

function positionOf(name: string): number {
  return Number(/^(?:(?:refs\/)?stash@\{)?(\d+)\}?$/.exec(name === 'stash' ? '0' : name)?.[1])
}
