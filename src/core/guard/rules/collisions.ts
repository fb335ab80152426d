import { baseName, child } from '../../paths.ts'
import type { Seen } from '../../shell/world.ts'
import type { Effect } from '../effects.ts'
import type { View } from '../view.ts'

export interface Copying {
  /** `newer` replaces only a file older than its source. */
  readonly replaces: 'always' | 'newer' | 'never'
  readonly followsLink: boolean
  /** Deletes what the source lacks. */
  readonly mirrors?: boolean
  /** Whether it leaves alone this path, given from the top of the copy. */
  readonly skips?: (inner: string, isFolder: boolean) => boolean
}

/** What is already at `to` that copying `from` there would destroy. */
export async function collisions(from: string, to: string, copying: Copying, files: View): Promise<Effect[]> {
  const effects: Effect[] = []

  async function compare(inner: string, source: Seen | undefined, target: Seen): Promise<void> {
    const [sourcePath, path] = [child(from, inner), child(to, inner)]
    if (target.kind !== 'folder') {
      const isOlder = source && source.modifiedMs > 0 && source.modifiedMs <= target.modifiedMs
      if (copying.replaces === 'never' || (copying.replaces === 'newer' && isOlder)) return
      if (source?.kind === 'folder' && !copying.mirrors) return
      if (source?.madeBy && (await isMadeFrom(sourcePath, path, files))) return
      const onDisk = source?.kind === 'file' && !source.madeBy ? await files.resolve(sourcePath, true) : undefined
      effects.push({ kind: 'overwrite', path, followsLink: copying.followsLink, from: onDisk })
      return
    }
    if ((source?.kind !== 'folder' && !copying.mirrors) || (inner && baseName(inner) === 'node_modules')) return
    const sources = new Map(((await files.list(sourcePath)) ?? []).map(({ name, seen }) => [name, seen]))
    for (const { name, seen } of (await files.list(path)) ?? []) {
      const next = inner ? `${inner}/${name}` : name
      if (copying.skips?.(next, seen.kind === 'folder')) continue
      if (sources.has(name)) await compare(next, sources.get(name), seen)
      else if (copying.mirrors) await remove(next, seen)
    }
  }

  async function remove(inner: string, { kind }: Seen): Promise<void> {
    // An excluded file outlives the folder around it, so with excludes a folder is taken apart.
    if (kind !== 'folder' || !copying.skips || /(?:^|\/)(?:node_modules|\.git)$/.test(inner)) {
      effects.push({ kind: 'delete', path: child(to, inner), isRecursive: true })
      return
    }
    for (const { name, seen } of (await files.list(child(to, inner))) ?? []) {
      if (!copying.skips(`${inner}/${name}`, seen.kind === 'folder')) await remove(`${inner}/${name}`, seen)
    }
  }

  const target = await files.stat(to, copying.followsLink)
  if (target) await compare('', await files.stat(from, true), target)
  return effects
}

/** `sed … file > new && mv new file` is an edit, like `sed -i`. */
async function isMadeFrom(path: string, original: string, files: View): Promise<boolean> {
  const real = await files.resolve(original, true)
  for (const source of await files.sourcesOf(path)) {
    if (baseName(source) === baseName(original) && (await files.resolve(source, true)) === real) return true
  }
  return false
}
