import { child } from '../../paths.ts'
import { asLines, recordsOf } from '../../shell/stream.ts'
import type { Disk } from '../disk.ts'
import type { Loss } from '../losses/loss.ts'
import type { Repository } from './repository.ts'

const FORMAT = '--format=%h%x00%H%x00%an%x00%s'

/** The commits that `tips` reach and `keepers` do not, newest first. */
export async function commitsOnlyIn(
  repository: Repository,
  tips: readonly string[],
  keepers: Iterable<string>,
  where: string,
  extraTips: readonly string[] = [],
): Promise<Loss[]> {
  const kept = new Set(keepers)
  const lost = tips.filter((tip) => !kept.has(tip))
  if (lost.length + extraTips.length === 0) return []
  const revisions = asLines([...lost, ...[...kept].map((id) => `^${id}`)])
  const listing = await repository.ask(['rev-list', FORMAT, ...extraTips, '--stdin'], revisions)
  return recordsOf(listing).flatMap((line): Loss[] => {
    const [id = '', hash = '', author, subject = ''] = line.split('\0')
    return author === undefined ? [] : [{ kind: 'commit', id, hash, repository, author, subject, where, tip: lost[0] }]
  })
}

export interface Stash {
  readonly id: string
  readonly name: string
  readonly subject: string
}

/** Newest first. */
export async function stashesOf(repository: Repository): Promise<Stash[]> {
  const listing = await repository.ask(['stash', 'list', '--format=%H%x00%gd%x00%gs'])
  return recordsOf(listing).map((line) => {
    const [id = '', name = '', subject = ''] = line.split('\0')
    return { id, name, subject }
  })
}

/** When git wrote an object here. Undefined once it is packed. */
export async function writtenAt(id: string, { commonDir }: Repository, disk: Disk): Promise<number | undefined> {
  return (await disk.stat(child(commonDir, `objects/${id.slice(0, 2)}/${id.slice(2)}`)))?.modifiedMs
}

/** The files that these add or change. A stash's other parents hold what was staged and what was untracked. */
export async function filesChangedBy(
  commits: readonly string[],
  stashes: readonly string[],
  repository: Repository,
): Promise<string[]> {
  if (commits.length + stashes.length === 0) return []
  const listing = await repository.ask(
    ['rev-list', '--no-walk', '--parents', '--stdin'],
    asLines([...commits, ...stashes]),
  )
  const pairs = recordsOf(listing).flatMap((line) => {
    const [id = '', first, ...others] = line.split(' ')
    return [first ? `${id} ${first}` : id, ...(stashes.includes(id) ? others : [])]
  })
  const args = ['diff-tree', '--stdin', '--root', '-r', '-z', '--no-commit-id', '--name-only', '--diff-filter=d']
  const names = recordsOf(await repository.ask(args, asLines(pairs)), '\0')
  return [...new Set(names)].map((name) => child(repository.root, name))
}

/** The branch that `git switch` would take the word for: `-` and `@{-2}` are those that were left before. */
export async function branchNamed(word: string, repository: Repository): Promise<string> {
  const isEarlier = /^(?:-|@\{-\d+\})$/.test(word)
  const question = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', word === '-' ? '@{-1}' : word]
  return (isEarlier && (await repository.lookUp(question))) || `refs/heads/${word}`
}
