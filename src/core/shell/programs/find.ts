import { baseName, child, parentOf } from '../../paths.ts'
import { blurPattern } from '../pattern.ts'
import { asLines, joinStreams, type Stream, UNKNOWN_OUTPUT } from '../stream.ts'
import { ANY, ANY_DEPTH, isKnown, NAME } from '../unknown.ts'
import { type Call, type Launcher, printing, type Result } from '../world.ts'
import { launchEach } from './each.ts'
import { type Action, FindExpression } from './find-expression.ts'
import { type Visit, walk } from './walk.ts'

export async function find(call: Call, launcher: Launcher): Promise<Result> {
  const { world } = launcher
  const { flags, starts, words } = partsOf(call.args)
  const files = world.filesAt(call)
  const referencesMs = new Map<string, number | undefined>()
  for (const path of words.filter((_, at) => words[at - 1] === '-newer')) {
    referencesMs.set(path, (await files.stat(path, false))?.modifiedMs)
  }
  const expression = new FindExpression([...flags.filter((flag) => flag === '-E'), ...words], referencesMs, world.now())
  const follows = flags.includes('-L') || words.includes('-follow') ? 'all' : flags.includes('-H') ? 'start' : 'none'
  // `-delete` works from the bottom up, where `-prune` protects nothing.
  const prunes = !words.includes('-delete') && !words.includes('-depth')
  const asksIfEmpty = words.includes('-empty')

  function decide(found: Visit & { isEmptyFolder?: boolean }): boolean {
    if (found.depth >= expression.minDepth) expression.test(found, true)
    return found.depth < expression.maxDepth && !(prunes && expression.pruned.has(found.path))
  }

  for (const start of starts) {
    const extent = await walk(start, files, world, follows, (found) =>
      asksIfEmpty && found.seen.kind === 'folder'
        ? files.list(found.path).then((entries) => decide({ ...found, isEmptyFolder: entries?.length === 0 }))
        : decide(found),
    )
    if (extent === 'whole' && (await files.stat(start, false))) continue
    // What could not be searched is stood in for by a pattern.
    const name = blurPattern(`*${expression.names?.[0] ?? ''}`, NAME)
    const standIn = child(start, extent === 'too large' ? `${ANY_DEPTH}/${name}` : name)
    for (const action of expression.actions) {
      action.paths.push(standIn)
      action.isExact = false
    }
  }

  let { moment } = call
  const printed: Stream[] = []
  for (const action of expression.actions) {
    const result = await perform(action, { ...call, moment }, launcher)
    printed.push(result.stdout)
    moment = action.isExact ? result.moment : moment
  }
  return { status: 'either', stdout: joinStreams(printed), moment }
}

function partsOf(args: readonly string[]): { flags: string[]; starts: string[]; words: string[] } {
  const words = [...args]
  const takeWhile = (isTaken: (word: string) => boolean): string[] => {
    const end = words.findIndex((word) => !isTaken(word))
    return words.splice(0, end < 0 ? words.length : end)
  }
  const flags = takeWhile((word) => /^-(?:[HLPEXdsx]+|O\d)$/.test(word))
  const starts = takeWhile((word) => !/^(?:-.|\($|!$)/.test(word))
  return { flags, starts: starts.length > 0 ? starts.filter((path) => path !== '') : ['.'], words }
}

function perform(
  { name, words, isBatched, paths, isExact }: Action,
  call: Call,
  launcher: Launcher,
): Promise<Result> | Result {
  if (name === '-delete')
    return launchEach(paths.length > 0 ? [{ words: ['rm', '-d', '--', ...paths] }] : [], call, launcher)
  if (name === '-ls' || (name === '-printf' && !/^%p\\[n0]$/.test(words[0] ?? '')))
    return printing(call, UNKNOWN_OUTPUT)
  if (name.startsWith('-print')) {
    const text = asLines(paths, name === '-print0' || words[0]?.endsWith('0') ? '\0' : '\n')
    return printing(call, { read: async () => ({ text, isExact }) })
  }
  const isInFolder = name.endsWith('dir')
  if (isBatched && !isInFolder) {
    return launchEach(paths.length > 0 ? [{ words: [...words.slice(0, -1), ...paths] }] : [], call, launcher)
  }
  const files = launcher.world.filesAt(call)
  const commands = paths.map((path) => {
    const spelled = isInFolder ? `./${baseName(path)}` : path
    // A stand-in may be any number of folders down.
    const cwd = isInFolder ? child(parentOf(files.absolute(path)), isKnown(path) ? '' : ANY) : call.cwd
    return { words: words.map((word) => word.replaceAll('{}', () => spelled)), cwd }
  })
  return launchEach(commands, call, launcher)
}
