import { batches, mapInParallel } from '../batches.ts'
import { quotedForGit } from '../guard/git/hash.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'

/** Fewer files than this are not worth a second process. */
const SHARED_FROM = 3

/** Git does the hashing, since a mod can neither read more than 4 MiB nor count on any other tool. */
export async function hashFiles(paths: readonly string[], workplace: Workplace): Promise<string[]> {
  // Past the threshold git would compress what it hashes. Outside any repository, the hash is always SHA-1.
  const argv = ['git', '-c', 'core.bigFileThreshold=1024g', 'hash-object', '--no-filters', '--stdin-paths']
  const halves = batches(paths, Math.max(SHARED_FROM, Math.ceil(paths.length / 2)))
  const hashes = await mapInParallel(halves, 2, (half) =>
    workplace.run(argv, {
      cwd: workplace.state.root,
      env: { GIT_DIR: 'none' },
      stdin: asLines(half.map(quotedForGit)),
    }),
  )
  return recordsOf(hashes.join(''))
}
