import { below, child } from '../../paths.ts'
import { asLines } from '../../shell/stream.ts'
import type { Repository } from './repository.ts'

export interface IgnoreRule {
  /** The file that it stands in. */
  readonly source: string
  readonly pattern: string
}

/** The rule that ignores each of these paths, for those that are ignored. They need not exist. */
export async function ignoreRules(paths: readonly string[], repository: Repository): Promise<Map<string, IgnoreRule>> {
  const { root } = repository
  const names = asLines(
    paths.map((path) => below(path, root)),
    '\0',
  )
  const listing = names && (await repository.lookUp(['check-ignore', '-v', '-z', '--stdin'], names))
  const rules = new Map<string, IgnoreRule>()
  for (const [, source = '', pattern = '', name = ''] of listing?.matchAll(/([^\0]*)\0\d*\0([^\0]*)\0([^\0]*)\0/g) ??
    []) {
    if (!pattern.startsWith('!')) rules.set(child(root, name), { source: child(root, source), pattern })
  }
  return rules
}
