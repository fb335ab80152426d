// What the rules that discard changes share.

import { ancestorsOf, isWithin } from '../../../paths.ts'
import type { Options } from '../../../shell/options.ts'
import { ANY, isKnown } from '../../../shell/unknown.ts'
import type { Discard, Effect } from '../../effects.ts'
import type { Surroundings } from '../rule.ts'
import { submodulesUnder } from './submodules.ts'

export const STASH_FIRST = 'git stash push --include-untracked'

export function pathspecsOf(options: Options, from = 0): string[] {
  return options.has('--pathspec-from-file') ? [ANY] : options.operands.slice(from)
}

/** The discard, and the same in each submodule it covers where an option or `submodule.recurse` says so. */
export async function discarding(
  how: Omit<Discard, 'kind'>,
  options: Options,
  surroundings: Surroundings,
): Promise<Effect[]> {
  const { files, inspection } = surroundings
  const discard: Discard = { kind: 'discard', ...how }
  if (options.last('--no-recurse-submodules')) return [discard]
  const isAsked = options.has('--recurse-submodules')
  const submodules = isAsked || inspection ? await submodulesUnder(how.pathspecs, true, files) : []
  const [first] = submodules
  if (first === undefined || (!isAsked && !(await recursesByConfig(first, surroundings)))) return [discard]
  return [
    discard,
    ...submodules.map((folder): Effect => ({ kind: 'discard', pathspecs: [], reach: 'tracked', folder })),
  ]
}

async function recursesByConfig(submodule: string, { files, inspection }: Surroundings): Promise<boolean> {
  if (!inspection || !isKnown(submodule)) return false
  const cwd = await files.resolve('.', true)
  const folder = ancestorsOf(cwd).find((ancestor) => isWithin(submodule, ancestor)) ?? cwd
  return (await inspection.git.lookUp(folder, ['config', '--type=bool', '--get', 'submodule.recurse'])) === 'true'
}
