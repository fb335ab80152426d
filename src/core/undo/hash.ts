import { quotedForGit } from '../guard/git/hash.ts'
import { asLines, recordsOf } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'

/** Git does the hashing, since a mod can neither read more than 4 MiB nor count on any other tool. */
export async function hashFiles(paths: readonly string[], workplace: Workplace): Promise<string[]> {
  if (paths.length === 0) return []
  // Past the threshold git would compress what it hashes. Outside any repository, the hash is always SHA-1.
  const argv = ['git', '-c', 'core.bigFileThreshold=1024g', 'hash-object', '--no-filters', '--stdin-paths']
  const cwd = workplace.state.root
  return recordsOf(
    await workplace.run(argv, { cwd, env: { GIT_DIR: 'none' }, stdin: asLines(paths.map(quotedForGit)) }),
  )
}
