// The paths that a call or a prompt spells out.

import type { Disk } from '../../guard/disk.ts'
import { child, fromNative, resolveFrom } from '../../paths.ts'
import { protectedIn } from './discovery.ts'
import type { Protection } from './protection.ts'

interface Place {
  readonly cwd: string
  readonly protection: Protection
}

const WORD = /(?<![^\s"'`;&|<>()=,@])[^\s"'`;&|<>()=,@]{3,300}(?![^\s"'`;&|<>()=,@])/g
const FOLDER_ENTERED = /(?:\bcd|\bpushd| -C| --(?:cwd|dir|prefix))[ =]+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g
const LONGEST_SEARCHED = 20_000

export function absolute(path: string, { cwd, protection: { home } }: Place): string {
  const isWindows = /^[a-z]:[\\/]/i.test(path) || !cwd.startsWith('/') || /^[^/]*\\[^/]*$/.test(path)
  const spelled = isWindows ? fromNative(path, 'windows') : path
  return resolveFrom(cwd, home && spelled.startsWith('~/') ? child(home, spelled.slice(2)) : spelled)
}

export function protectedWordsIn(text: string, place: Place): string[] {
  return [...new Set(text.match(WORD))].filter((word) => {
    const isCode = /^(?:process|import\.meta|os|Deno)\\?\.env$/.test(word)
    const kind = isCode ? undefined : place.protection.classOf(absolute(word.replace(/\*$/, ''), place))
    return kind !== undefined && kind !== 'unlikely'
  })
}

/** The protected files that a text names, and those in the folders that it moves to. */
export async function filesMentioned(text: string, place: Place, disk: Disk): Promise<string[]> {
  const start = text.slice(0, LONGEST_SEARCHED)
  const folders = [...start.matchAll(FOLDER_ENTERED)]
    .slice(0, 10)
    .map((found) => absolute(found[1] ?? found[2] ?? found[3] ?? '', place))
  const words = protectedWordsIn(start, place)
  return [
    ...[place.cwd, ...folders].flatMap((cwd) => words.map((word) => absolute(word, { ...place, cwd }))),
    ...(await Promise.all(folders.map((folder) => protectedIn(folder, place.protection, disk)))).flat(),
  ]
}
