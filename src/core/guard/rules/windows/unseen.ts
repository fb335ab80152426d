import { rootOf } from '../../../paths.ts'
import type { Effect } from '../../effects.ts'
import { looksReplaceable } from '../../losses/replaceable.ts'
import type { Surroundings } from '../rule.ts'

const TEMP_FOLDER = /^[A-Z]:\/(?:te?mp|windows\/temp|users\/[^/]+\/appdata\/local\/temp)\/./i

/** Whether it is on a share, or on a drive while this is not Windows, as under WSL. */
export function isUnseen(path: string, { inspection, files }: Surroundings): boolean {
  if (path.startsWith('//')) return rootOf(path) !== rootOf(files.absolute('.'))
  return rootOf(path).length === 3 && inspection !== undefined && inspection.disk.platform !== 'windows'
}

/** What is destroyed where the disk cannot be asked is judged by its name, as on another machine. */
export function withUnseen(effects: readonly Effect[], surroundings: Surroundings): Effect[] {
  return effects.flatMap((effect): Effect[] => {
    if (!('path' in effect) || !isUnseen(effect.path, surroundings)) return [effect]
    const isLost = effect.kind !== 'append' && !looksReplaceable(effect.path) && !TEMP_FOLDER.test(effect.path)
    return isLost
      ? [{ kind: 'destroy', what: `whatever is in ${effect.path}, which cannot be looked at from here` }]
      : []
  })
}
