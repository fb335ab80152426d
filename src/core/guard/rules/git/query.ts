// Some git commands print what a later command acts on. Each is answered by a read-only question built from the
// options that are understood; with any other option the output is unknown.

import type { Options } from '../../../shell/options.ts'
import { lazyStream, type Printed } from '../../../shell/stream.ts'
import { ANY, isKnown, isLiteral } from '../../../shell/unknown.ts'
import { locateRepository } from '../../git/locate.ts'
import type { Repository } from '../../git/repository.ts'
import type { Reading, Surroundings } from '../rule.ts'

export async function repositoryFor({ inspection, files, launcher }: Surroundings): Promise<Repository | undefined> {
  const canAsk = inspection && launcher.world.isResolving && isKnown(files.absolute('.'))
  return canAsk ? locateRepository('.', {}, files, inspection) : undefined
}

/** The answer is about the repository as it is now, so it is exact only if nothing has run before it. */
export function queryOutput(surroundings: Surroundings, question: readonly string[], isExact = true): Reading {
  const stdout = lazyStream(async (): Promise<Printed | string> => {
    const repository = isLiteral(question.join('')) ? await repositoryFor(surroundings) : undefined
    if (!repository) return ANY
    const text = await repository.ask(question, '', await surroundings.files.resolve('.', true)).catch(() => ANY)
    return { text, isExact: isExact && !surroundings.earlier.hasChanged }
  })
  return { effects: [], status: 'either', stdout }
}

export function given(options: Options, spellings: string): string[] {
  return spellings.split(' ').filter((name) => options.last(name) !== undefined)
}
