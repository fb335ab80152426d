// Programs that print what the disk holds.

import { Options } from '../options.ts'
import { asLines, lazyStream } from '../stream.ts'
import { ANY } from '../unknown.ts'
import { allOf, type Call, type Launcher, type Program, printing, type Result } from '../world.ts'
import { inputOf } from './input.ts'

export const LISTERS: Record<string, Program> = {
  cat: (call, { world }) => printing(call, inputOf(call, new Options(call.args).operands, world)),
  ls,
  realpath: realPaths,
  readlink: realPaths,
}

async function ls(call: Call, { world }: Launcher): Promise<Result> {
  const options = new Options(call.args)
  const files = world.filesAt(call)
  const paths = options.operands.length > 0 ? options.operands : ['.']
  const stdout = lazyStream(async () => {
    if (!world.isResolving || !options.hasOnly('-1 -a -A -d -t -r -S -U -v --color')) return ANY
    const lines: string[] = []
    for (const path of paths) {
      const seen = await files.stat(path, true)
      if (seen?.kind === 'unknown') return ANY
      if (seen?.kind !== 'folder' || options.has('-d')) lines.push(...(seen ? [path] : []))
      else
        for (const { name } of (await files.list(path)) ?? [])
          if (name[0] !== '.' || options.has('-a -A')) lines.push(name)
    }
    return asLines(lines)
  })
  const status =
    paths.length === 1 ? allOf([await files.test(paths[0] as string, false, () => true), 'either']) : 'either'
  return printing(call, stdout, status)
}

function realPaths(call: Call, { world }: Launcher): Result {
  const options = new Options(call.args)
  const files = world.filesAt(call)
  const isCanonical = options.hasOnly('-f -e -m') && (call.program === 'realpath' || options.has('-f -e -m'))
  const stdout = lazyStream(async () => {
    if (!isCanonical) return ANY
    const named = options.operands.filter((path) => path !== '')
    return asLines(await Promise.all(named.map((path) => files.resolve(path, true))))
  })
  return printing(call, stdout)
}
