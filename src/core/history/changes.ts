// Which code files a past call changed, and whether it ran the tests.

import { isCode } from '../done/code-files.ts'
import { type Line, readLineAt } from '../done/line/line.ts'
import { isInTempFolder } from '../guard/places.ts'
import { below, isWithin } from '../paths.ts'
import { listOf } from '../policy/options.ts'
import { languageOf } from '../shell/languages.ts'
import { withoutMarks } from '../shell/unknown.ts'
import { EDIT_TOOL } from '../tools.ts'
import { type Commands, pathIn } from './commands.ts'
import type { Call } from './events.ts'
import type { Setting } from './setting.ts'

export interface Changes {
  readonly written: readonly string[]
  /** Files and folders that were deleted, or put back as git has them. */
  readonly undone: readonly string[]
}

/** Only the shell's own effects are known. What a generator or a formatter wrote is not. */
export async function changesBy(call: Call, project: string, commands: Commands): Promise<Changes> {
  const written = EDIT_TOOL.test(call.tool) && call.file ? [call.file] : []
  const undone: string[] = []
  for (const { effect, site } of call.command === undefined ? [] : (await commands.read(call)).steps) {
    if (site.machine !== undefined) continue
    if (effect.kind === 'overwrite' || effect.kind === 'append') written.push(effect.path)
    if (effect.kind === 'copy' || effect.kind === 'move') written.push(effect.to)
    if (effect.kind === 'delete' || effect.kind === 'move') undone.push('path' in effect ? effect.path : effect.from)
    if (effect.kind === 'discard' && effect.reach !== 'staged') {
      const folder = pathIn(call.cwd, effect.folder ?? '.')
      undone.push(...(effect.pathspecs.length > 0 ? effect.pathspecs : [project]).map((name) => pathIn(folder, name)))
    }
  }
  const roots = [call.cwd, project].filter(Boolean).map((folder) => pathIn(folder, '.'))
  const endings = listOf(commands.setting.done.ignore)
  const isWatched = (path: string): boolean => {
    const root = roots.find((folder) => isWithin(path, folder))
    if (root !== undefined) return path !== root && isCode(below(path, root), endings)
    return !isInTempFolder(path) && !/\/\.[^/]+\/|^\/home\/\ufdd2/.test(path) && isCode(path, endings)
  }
  return {
    // A path that starts with an unknown value could be anywhere.
    written: written
      .flatMap((path) => (/^[\ufffe\uffff]/.test(path) ? [] : pathIn(call.cwd, path)))
      .filter(isWatched)
      .map(withoutMarks),
    undone: undone.map((path) => withoutMarks(pathIn(call.cwd, path))),
  }
}

/** By its text first. Where the project is still there, its scripts as they are today may show a test run too. */
export async function lineOf({ command = '', tool, cwd }: Call, { host, done, inspect }: Setting): Promise<Line> {
  const place = { cwd: pathIn(cwd, '.'), now: host.now, inspection: undefined }
  const testCommands = listOf(done.testCommands)
  const blind = await readLineAt(command, languageOf(tool), place, testCommands)
  const inspection = blind.tests.length === 0 && blind.mayWrite ? await inspect(cwd) : undefined
  const seen = inspection && (await readLineAt(command, languageOf(tool), { ...place, inspection }, testCommands))
  return seen?.tests.length ? seen : blind
}
