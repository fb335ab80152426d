// Cmdlets that delete, copy, move and make files.

import { child } from '../../../paths.ts'
import { textStream } from '../../stream.ts'
import { ANY, FRESH } from '../../unknown.ts'
import { makeFolder, remove, rename, transfer, write } from '../actions.ts'
import type { Cmdlet, Invocation } from '../evaluator.ts'
import { locate, search } from '../locate.ts'
import { is, leavesOf, textOf, type Value } from '../value.ts'
import { environmentValue } from '../variables.ts'
import { namedPaths, SELECTING, selectedPaths, soughtNames, valueFor, wanted } from './selection.ts'

const removeItem: Cmdlet = {
  names: 'remove-item ri rm rmdir rd del erase',
  positional: 'path',
  valued: `${SELECTING} stream`,
  switches: 'recurse force',
  canPretend: true,
  async invoke(invocation) {
    const { args, runspace } = invocation
    if (args.has('stream')) return undefined
    // `rm -rf` and `rd /s` are errors on Windows. They are read as they were meant, since elsewhere `rm` is the program.
    const isRecursive =
      args.has('recurse') ||
      args.names.some((name) => /^(?:[fv]*r[fv]*)$/.test(name)) ||
      args.texts('path').some((word) => /^(?:\/s|--recursive)$/i.test(word))
    const paths = await namedPaths(invocation, args.has('force'))
    const isWanted = wanted(args)
    const names = soughtNames(args)
    if (!isRecursive || (names.length === 0 && !args.has('exclude'))) {
      await remove(paths.filter(isWanted), isRecursive, runspace)
      return undefined
    }
    const found: string[][] = []
    for (const path of paths) {
      const isFolder = (await runspace.files.stat(path, false))?.kind === 'folder'
      if (names.length === 0 && !isWanted(path)) continue
      const inside = await search(
        path,
        { depth: Number.POSITIVE_INFINITY, seesHidden: args.has('force'), names },
        runspace,
      )
      // A folder outlives `-Exclude` if something in it does.
      const items = inside.filter(({ seen }) => names.length > 0 || seen?.kind !== 'folder')
      found.push(
        isFolder && names.length === 0 ? [] : [path],
        items.map((item) => item.path),
      )
    }
    await remove(found.flat().filter(isWanted), true, runspace)
    return undefined
  },
}

/** Runs once for each piped object if the parameter is a block, and otherwise once. */
async function withTargets(
  parameter: string,
  invocation: Invocation,
  act: (paths: string[], target: string) => Promise<void>,
): Promise<undefined> {
  const { args, input } = invocation
  const isComputed = input && is(args.value(parameter), 'block')
  for (const values of isComputed ? leavesOf(input.values).map((one) => [one]) : [undefined]) {
    const paths = await selectedPaths(values ? { ...invocation, input: { values } } : invocation)
    await act(paths, textOf(await valueFor(parameter, values?.[0] ?? ANY, invocation)))
  }
  return undefined
}

function transferring(names: string, isMove: boolean): Cmdlet {
  return {
    names,
    positional: 'path destination',
    valued: `${SELECTING} tosession fromsession`,
    switches: 'recurse force container',
    canPretend: true,
    invoke: (invocation) =>
      withTargets('destination', invocation, async (paths, target) => {
        const { args, runspace } = invocation
        if (args.has('tosession')) return
        const how = { isMove, isRecursive: args.has('recurse'), replaces: !isMove || args.has('force') }
        const slash = /[\\/]$/.test(target) ? '/' : ''
        await transfer(paths, (await locate(target || '.', runspace)) + slash, how, runspace)
      }),
  }
}

const renameItem: Cmdlet = {
  names: 'rename-item ren rni',
  positional: 'path newname',
  valued: 'literalpath/lp/pspath',
  switches: 'force',
  canPretend: true,
  invoke: (invocation) =>
    withTargets('newname', invocation, async (paths, name) => {
      for (const path of paths) await rename(path, name, invocation.runspace)
    }),
}

async function newItem({ args, input, runspace }: Invocation, type: string): Promise<Value[]> {
  const items: Value[] = []
  for (const word of args.value('path') === undefined ? ['.'] : args.texts('path')) {
    const path = await locate(child(word, args.text('name')), runspace)
    const content = textStream(textOf(args.value('value') ?? input?.values))
    const target = await locate(args.text('value'), runspace)
    if (/^d/i.test(type)) await makeFolder(path, runspace)
    else if (/^[sjh]/i.test(type)) await runspace.launch('ln', [args.has('force') ? '-sfn' : '-sn', '--', target, path])
    else await write(path, content, args.has('force') ? 'replace' : 'new', runspace)
    items.push({ kind: 'item', path })
  }
  return items
}

const MAKING = { positional: 'path', valued: 'name itemtype/type value/target', switches: 'force', canPretend: true }

export const ITEM_CMDLETS: readonly Cmdlet[] = [
  removeItem,
  transferring('copy-item copy cp cpi', false),
  transferring('move-item move mv mi', true),
  renameItem,
  { ...MAKING, names: 'new-item ni', invoke: (invocation) => newItem(invocation, invocation.args.text('itemtype')) },
  { ...MAKING, names: 'mkdir md', invoke: (invocation) => newItem(invocation, 'directory') },
  {
    names: 'new-temporaryfile',
    invoke: async ({ runspace }) => [
      { kind: 'item', path: await locate(child(await environmentValue('temp', runspace), FRESH), runspace) },
    ],
  },
]
