import { asLines, recordsOf } from '../../shell/stream.ts'
import type { Loss } from '../losses/loss.ts'
import type { Repository } from './repository.ts'

const FORMAT = '--format=%h%x00%an%x00%s'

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
    const [id = '', author, subject = ''] = line.split('\0')
    return author === undefined ? [] : [{ kind: 'commit', id, author, subject, where, tip: lost[0] }]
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
