import { PathIndex } from '../../path-index.ts'
import { below, child, isWithin, parentOf } from '../../paths.ts'
import { once } from '../../remember.ts'
import type { Disk } from '../disk.ts'
import type { Repository } from './repository.ts'

/** A path whose content no commit has. An untracked or ignored one may be a folder. */
export interface Change {
  readonly path: string
  readonly state: 'modified' | 'staged' | 'conflicted' | 'untracked' | 'ignored'
  readonly isStaged?: boolean
  /** Staged, and in no commit under this name. */
  readonly isAdded?: boolean
  /** Git was told not to look at it, so `git stash` and `git add` pass it by. */
  readonly hiddenBy?: 'skip-worktree' | 'assume-unchanged'
}

export interface Status {
  /** The paths that were asked about. */
  readonly scope: readonly string[]
  readonly changes: PathIndex<Change>
  readonly submodules: readonly string[]
  /** Whether git tracks this file, or anything in this folder. */
  tracks(path: string): boolean
}

export async function readStatus(repository: Repository, scope: readonly string[], disk: Disk): Promise<Status> {
  const { root } = repository
  const pathspecs = ['--', ...(scope.includes(root) ? [] : scope.map((path) => `:(literal)${below(path, root)}`))]
  const [status, index] = await Promise.all([
    repository.ask([
      ...[
        'status',
        '--porcelain=v2',
        '-z',
        '--untracked-files=normal',
        '--ignored=matching',
        '--ignore-submodules=all',
      ],
      ...pathspecs,
    ]),
    repository.ask(['ls-files', '-z', '--stage', '-v', ...pathspecs]),
  ])

  const changes = new PathIndex<Change>()
  const records = status.split('\0')
  for (let at = 0; at < records.length; at++) {
    const record = records[at] as string
    const change = changeOf(record, root)
    if (change) changes.add(change.path, change)
    // A rename's old name is a record of its own.
    if (record[0] === '2') at++
  }

  const submodules: string[] = []
  const hidden: HiddenFile[] = []
  for (const [, tag, mode, id = '', name = ''] of `\0${index}`.matchAll(
    /\0(?:([a-zS])|[A-Z](?= 16)) (\d+) (\w+) \d\t([^\0]*)/g,
  )) {
    if (mode === '160000') submodules.push(child(root, name))
    else
      hidden.push({
        path: child(root, name),
        id,
        by: tag?.toUpperCase() === 'S' ? 'skip-worktree' : 'assume-unchanged',
      })
  }
  for (const { path, by } of await changedAmong(hidden, repository, disk))
    changes.add(path, { path, state: 'modified', hiddenBy: by })

  const names = once(() => new Set(index.match(/(?<=\d\t)[^\0]*/g)))
  const tracks = (path: string): boolean => index.includes(`\t${below(path, root)}/`) || names().has(below(path, root))
  return { scope, changes, submodules, tracks }
}

export function covers(scope: readonly string[], path: string): boolean {
  return scope.some((asked) => isWithin(path, asked))
}

const FIELDS_BEFORE_PATH: Record<string, number> = { '?': 1, '!': 1, '1': 8, '2': 9, u: 10 }

function changeOf(record: string, root: string): Change | undefined {
  const fields = record.split(' ')
  const [type = '', [staged, unstaged] = '', , , , , headId, indexId] = fields
  const skipped = FIELDS_BEFORE_PATH[type]
  if (skipped === undefined) return undefined
  const path = child(root, fields.slice(skipped).join(' ').replace(/\/$/, ''))
  if (type === '?' || type === '!') return { path, state: type === '?' ? 'untracked' : 'ignored' }
  if (type === 'u') return { path, state: 'conflicted' }
  // A deletion, a plain rename or a staged change of mode holds no content of its own.
  const isStaged = staged !== '.' && staged !== 'D' && headId !== indexId
  const isModified = unstaged !== '.' && unstaged !== 'D'
  if (!isStaged && !isModified) return undefined
  return { path, state: isModified ? 'modified' : 'staged', isStaged, isAdded: 'ARC'.includes(staged ?? '') }
}

interface HiddenFile {
  path: string
  id: string
  by: NonNullable<Change['hiddenBy']>
}

async function changedAmong(hidden: readonly HiddenFile[], repository: Repository, disk: Disk): Promise<HiddenFile[]> {
  const present: HiddenFile[] = []
  for (const file of hidden) {
    // A sparse checkout hides whole folders, so their absence is asked about first.
    if ((await disk.stat(parentOf(file.path))) && (await disk.stat(file.path))?.kind === 'file') present.push(file)
  }
  if (present.length === 0) return []
  const paths = present.map(({ path }) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`).join('')
  const ids = (await repository.ask(['hash-object', '--stdin-paths'], paths)).split('\n')
  return present.filter(({ id }, at) => id !== ids[at])
}
