import { baseName, child, namesOf, parentOf } from '../../paths.ts'
import { blurPattern } from '../pattern.ts'
import { asLines, joinStreams, type Stream, UNKNOWN_OUTPUT } from '../stream.ts'
import { ANY, NAME } from '../unknown.ts'
import { type Call, type Launcher, printing, type Result } from '../world.ts'
import { launchEach } from './each.ts'
import { type Action, FindExpression } from './find-expression.ts'
import { INSTALLED, walk } from './walk.ts'

export async function find(call: Call, launcher: Launcher): Promise<Result> {
  const { world } = launcher
  const { args } = call
  const flags = args.slice(
    0,
    Math.max(
      0,
      args.findIndex((arg) => !/^-(?:[HLPEXdsx]+|O\d)$/.test(arg)),
    ),
  )
  const firstTest = args.findIndex((arg, at) => at >= flags.length && /^(?:-.|\($|!$)/.test(arg))
  const end = firstTest < 0 ? args.length : firstTest
  const starts = end > flags.length ? args.slice(flags.length, end) : ['.']
  const files = world.filesAt(call)
  const expression = new FindExpression(
    [...flags.filter((flag) => flag === '-E'), ...args.slice(end)],
    files,
    world.now(),
  )
  const follows = flags.includes('-L') || args.includes('-follow') ? 'all' : flags.includes('-H') ? 'start' : 'none'
  // `-delete` works from the bottom up, where `-prune` protects nothing.
  const prunes = !args.includes('-delete') && !args.includes('-depth')

  for (const start of starts.filter((path) => path !== '')) {
    const isSeenWhole = await walk(start, files, world, follows, async (found) => {
      if (found.depth >= expression.minDepth) await expression.test(found, true)
      return found.depth < expression.maxDepth && !(prunes && expression.pruned.has(found.path))
    })
    const isMissing = isSeenWhole && !(await files.stat(start, false))
    if (isSeenWhole && !isMissing) continue
    // A tree too large to search stands for anything. One that is out of sight stands for its own contents.
    const isInstalled = namesOf(await files.resolve(start, false)).some((name) => INSTALLED.test(name))
    const isTooLarge =
      !isSeenWhole && !isInstalled && world.isResolving && (await files.stat(start, false))?.kind !== 'unknown'
    const standIn = isTooLarge ? ANY : child(start, blurPattern(`*${expression.names?.[0] ?? ''}`, NAME))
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
  if (isBatched && !name.endsWith('dir')) {
    return launchEach(paths.length > 0 ? [{ words: [...words.slice(0, -1), ...paths] }] : [], call, launcher)
  }
  const files = launcher.world.filesAt(call)
  const commands = paths.map((path) => {
    const isInFolder = name.endsWith('dir')
    const spelled = isInFolder ? `./${baseName(path)}` : path
    const cwd = isInFolder ? parentOf(files.absolute(path)) : call.cwd
    return { words: words.map((word) => word.replaceAll('{}', () => spelled)), cwd }
  })
  return launchEach(commands, call, launcher)
}
