import type { Effect } from '../../effects.ts'
import type { Rule } from '../rule.ts'
import { listed } from './invocation.ts'
import { download, type Match, type Outcome, readerOf, type Tool, verb } from './tools.ts'

/** `s3://bucket` or rclone's `remote:path`, but not a drive letter. */
const REMOTE = /^[\w-]{2,}:|^:|^[\ufffe\uffff]/

function deletion(path: string): Effect {
  return { kind: 'delete', path, isRecursive: true }
}

export function removedObjects({ names }: Match): Outcome {
  const remote = names.filter((name) => REMOTE.test(name))
  return remote.length > 0 || names.length === 0
    ? `the objects in ${listed(remote) || 'the bucket'}`
    : names.map(deletion)
}

/** A sync that deletes. At worst, all that is in a local destination goes. */
export function mirrored({ names }: Match): Outcome {
  const [source, ...rest] = names
  // The value of an unfamiliar option may stand before it.
  const destination = rest.find((name) => REMOTE.test(name)) ?? rest[0]
  if (destination === undefined) return undefined
  return REMOTE.test(destination) ? `the objects in ${destination} that ${source} lacks` : [deletion(destination)]
}

export function listing(...command: string[]): (match: Match) => string[] {
  return ({ names }) => [...command, ...names.filter((name) => /^[\w-]{2,}:[\w./*-]*$/.test(name)).slice(-1)]
}

export function withFlag(flag: string): (match: Match) => string[] {
  return ({ invocation }) => [...invocation.call.args, flag]
}

const S3_CLIENT: Tool = {
  valued: '-c --exclude --include --endpoint-url',
  verbs: [
    verb(/^(?:rm|del) /, removedObjects, listing('ls')),
    verb(/^rb /, removedObjects, listing('ls'), { needs: / (?:-r|--recursive|--force) / }),
    verb(/^sync /, mirrored, listing('ls'), { needs: / --delete(?:-removed)? / }),
  ],
}

export const bucketRule: Rule = {
  ...readerOf({
    gsutil: {
      valued: '-o -h -u -i -x -j',
      verbs: [
        verb(/^(?:rm|del|delete|remove) /, removedObjects, listing('ls')),
        download(/^(?:cp|mv) /, 'ls {}'),
        verb(/^rsync /, mirrored, listing('ls'), { needs: / -[a-z]*d[a-z]* /, unless: / -[a-z]*n[a-z]* / }),
      ],
    },
    rclone: {
      valued:
        '--config --exclude --include --filter --filter-from --exclude-from --min-age --max-age --min-size --max-size --transfers --checkers --bwlimit --log-file --log-level',
      verbs: [
        verb(/^(?:purge|delete|deletefile|cleanup) /, removedObjects, withFlag('--dry-run'), { unless: / -v*nv* / }),
        verb(/^sync /, mirrored, withFlag('--dry-run'), { unless: / (?:-v*nv* |--backup-dir)/ }),
      ],
    },
    's3cmd s5cmd': S3_CLIENT,
    'mc mcli': {
      verbs: [
        verb(/^(?:rm|rb) /, 'the objects in {}', 'ls {}'),
        verb(/^mirror \S+ /, 'the objects in {} that the source lacks', 'ls {}', { needs: / --remove / }),
      ],
    },
    azcopy: {
      verbs: [
        verb(/^(?:remove|rm) ([^\s?]+)\S* /, 'the objects in {1}', 'list {1}'),
        verb(/^sync \S+ ([^\s?]+)\S* /, 'the objects in {1} that the source lacks', 'list {1}', {
          needs: / --delete-destination[ =]true /,
        }),
      ],
    },
  }),
  id: 'cloud.buckets',
  loses: 'Objects in a bucket that are removed, or that a mirroring sync deletes.',
  advice: 'List the objects first, or copy without deleting.',
  holds: ['gsutil -m rm -r gs://backups', 'rclone purge remote:backups', 'rclone sync dist remote:site'],
  passes: ['gsutil rsync -r dist gs://site', 'rclone sync --dry-run dist remote:site', 'rclone copy dist remote:site'],
}
