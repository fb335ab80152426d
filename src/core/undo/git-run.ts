import { quotedForGit } from '../guard/git/hash.ts'
import type { Repository } from '../guard/git/repository.ts'
import type { Workplace } from '../workplace.ts'

/** Runs a git command that writes. The repository's hooks do not run. */
export function runGit(
  { root, gitDir }: Repository,
  args: readonly string[],
  workplace: Workplace,
  { stdin = '', env = {} }: { stdin?: string; env?: Record<string, string> } = {},
): Promise<string> {
  const location = [`--git-dir=${gitDir}`, ...(root === gitDir ? [] : [`--work-tree=${root}`])]
  const settings = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=', '--literal-pathspecs']
  return workplace.run(['git', ...location, ...settings, ...args], {
    cwd: root,
    env: { GIT_NO_LAZY_FETCH: '1', ...env },
    stdin,
  })
}

/** Makes git see the objects in another folder too. */
export function alsoReading(objects: string): Record<string, string> {
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedForGit(objects) }
}
