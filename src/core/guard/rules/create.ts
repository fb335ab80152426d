// Programs that lose nothing, but change what later commands find.

import { ancestorsOf, child, parentOf } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { NO_OUTPUT, textStream } from '../../shell/stream.ts'
import { FRESH } from '../../shell/unknown.ts'
import { allOf, negate, type Status } from '../../shell/world.ts'
import type { Effect } from '../effects.ts'
import type { View } from '../view.ts'
import type { Reader } from './rule.ts'

/** Makes each of the paths that is not certainly there. */
export async function creating(paths: readonly string[], as: 'file' | 'folder', files: View): Promise<Effect[]> {
  const effects: Effect[] = []
  for (const path of paths) {
    const seen = await files.stat(path, true)
    if (!seen || seen.isUnsure || seen.kind === 'unknown') effects.push({ kind: 'create', path, as })
  }
  return effects
}

const mkdir: Reader = {
  programs: ['mkdir'],
  async read({ args }, { files }) {
    const options = new Options(args, { valued: '-m --mode' })
    const paths = await Promise.all(options.operands.map((path) => files.resolve(path, true)))
    if (options.has('-p --parents')) {
      const status = options.operands.includes('') ? 'failed' : 'ok'
      return { effects: await creating([...new Set(paths.flatMap(ancestorsOf))], 'folder', files), status }
    }
    const statuses: Status[] = options.operands.includes('') ? ['failed'] : []
    const made: string[] = []
    for (const path of paths) {
      const hasParent = made.includes(parentOf(path))
        ? 'ok'
        : await files.test(parentOf(path), true, ({ kind }) => kind === 'folder')
      // An opaque program could have made it, but then the command would not say `mkdir`.
      statuses.push(
        hasParent,
        (await files.stat(path, false)) ? negate(await files.test(path, false, () => true)) : 'ok',
      )
      if (hasParent !== 'failed') made.push(path)
    }
    return { effects: await creating(made, 'folder', files), status: allOf(statuses) }
  },
}

const rmdir: Reader = {
  programs: ['rmdir'],
  async read({ args }, { files }) {
    const effects: Effect[] = []
    for (const path of new Options(args).operands) {
      const isEmpty = (await files.stat(path, false))?.kind === 'folder' && (await files.list(path))?.length === 0
      if (isEmpty) effects.push({ kind: 'delete', path, isRecursive: true })
    }
    return { effects, status: 'either' }
  },
}

const touch: Reader = {
  programs: ['touch'],
  async read({ args }, { files }) {
    const { operands } = new Options(args, { valued: '-d -r -t --date --reference' })
    return { effects: await creating(operands, 'file', files), status: 'ok' }
  },
}

const mktemp: Reader = {
  programs: ['mktemp'],
  async read(call, { takeTempName, launcher, inspection }) {
    const options = new Options(call.args, { valued: '-p --suffix' })
    const number = takeTempName()
    if (number === undefined) return { effects: [], status: 'failed', stdout: NO_OUTPUT }
    const [template] = options.operands
    const name = `${(template ?? 'tmp.').replace(/X{3,}|$/, `${FRESH}${number}`)}${options.value('--suffix') ?? ''}`
    const isInTemp = template === undefined || options.has('-p -t --tmpdir')
    const temp =
      call.exported.get('TMPDIR') ??
      (inspection && launcher.world.isResolving ? await launcher.world.variable('TMPDIR', call) : '')
    const path = isInTemp ? child(options.value('-p --tmpdir') || temp || '/tmp', name) : name
    const effects: Effect[] = [{ kind: 'create', path, as: options.has('-d --directory') ? 'folder' : 'file' }]
    return { effects: options.has('-u --dry-run') ? [] : effects, status: 'ok', stdout: textStream(`${path}\n`) }
  },
}

export const CREATORS: readonly Reader[] = [mkdir, rmdir, touch, mktemp]
