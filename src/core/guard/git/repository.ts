import { NotPermitted } from '../../limits.ts'
import { child, fromNative, resolveFrom } from '../../paths.ts'
import type { Disk } from '../disk.ts'
import type { Git } from './git.ts'

const READS_CONTENT = /^(?:status|diff-files|diff-index|hash-object|ls-files)$/

export class Repository {
  private constructor(
    readonly root: string,
    readonly gitDir: string,
    /** Holds the refs and objects that all its worktrees share. */
    readonly commonDir: string,
    private readonly location: readonly string[],
    private readonly git: Git,
  ) {}

  static async open(
    root: string,
    namedGitDir: string | undefined,
    disk: Disk,
    git: Git,
  ): Promise<Repository | undefined> {
    const marker = namedGitDir ?? child(root, '.git')
    // A closed folder is reported by whoever tries to list it.
    const info = await disk.stat(marker).catch((error: unknown) => {
      if (!(error instanceof NotPermitted)) throw error
    })
    if (!info) return undefined
    const follow = async (from: string, path: string): Promise<string> =>
      (await disk.realPath(resolveFrom(from, fromNative(path.trim(), disk.platform)))) ?? path
    const pointer = info.kind === 'file' ? /^gitdir: (.*)/.exec((await disk.read(marker)) ?? '')?.[1] : undefined
    const gitDir = pointer || info.kind === 'link' ? await follow(root, pointer ?? marker) : marker
    if (!(await disk.stat(child(gitDir, 'HEAD')))) return undefined
    const common = pointer || namedGitDir ? await disk.read(child(gitDir, 'commondir')) : undefined
    const location = namedGitDir ? [`--git-dir=${gitDir}`, `--work-tree=${root}`] : []
    return new Repository(root, gitDir, common ? await follow(gitDir, common) : gitDir, location, git)
  }

  async ask(args: readonly string[], stdin = '', cwd = this.root): Promise<string> {
    const readsContent = READS_CONTENT.test(args[0] ?? '') && !args.includes('--stage')
    return this.git.ask(cwd, [...this.location, ...(readsContent ? await this.withoutFilters() : []), ...args], stdin)
  }

  /** A clean filter such as Git LFS's is a program that writes to the repository. Without it, a touched file looks changed. */
  private async withoutFilters(): Promise<string[]> {
    const keys = await this.lookUp([
      'config',
      '--name-only',
      '--get-regexp',
      '^filter\\..*\\.(clean|process|required)$',
    ])
    return (keys?.split('\n') ?? []).flatMap((key) => ['-c', `${key}=`])
  }

  lookUp(args: readonly string[], stdin = ''): Promise<string | undefined> {
    return this.git.lookUp(this.root, [...this.location, ...args], stdin)
  }

  /** The commit that a revision names. */
  async commitAt(revision: string): Promise<string | undefined> {
    if (revision.includes('\n')) return undefined
    const answer = await this.ask(['cat-file', '--batch-check'], `${revision}^{commit}\n`)
    return /^([0-9a-f]+) commit /.exec(answer)?.[1]
  }
}
