// The commands that change the shell itself. Those that only print are programs like any other.

import { Options } from '../options.ts'
import { inputOf } from '../programs/input.ts'
import { formatted } from '../programs/printers.ts'
import { lazyStream, recordsOf, UNKNOWN_OUTPUT } from '../stream.ts'
import { ANY, isKnown, NAME } from '../unknown.ts'
import { type Call, statusOf } from '../world.ts'
import { changeFolder, popFolder, pushFolder } from './change-folder.ts'
import { splitFields } from './expand.ts'
import { parseBash } from './parse.ts'
import { deeper, print, type Scope } from './scope.ts'
import { ending, type Outcome, type State, withVariable } from './state.ts'

export type Builtin = (call: Call, state: State, scope: Scope) => Promise<Outcome[]> | Outcome[]

export const BUILTINS = new Map<string, Builtin>([
  ['cd', changeFolder],
  ['pushd', pushFolder],
  ['popd', popFolder],
  ['exit', leave('exit')],
  ['return', leave('return')],
  ['break', leave('break')],
  ['continue', leave('continue')],
  ['eval', ({ args }, state, scope) => runText(args.join(' '), state, scope)],
  ['source', source],
  ['.', source],
  ['set', set],
  ['shopt', shopt],
  ['shift', shift],
  ['unset', unset],
  ['trap', trap],
  ['read', read],
  ['mapfile', mapfile],
  ['readarray', mapfile],
  ['printf', printf],
  ['let', ({ args }, state) => ending(setAll(state, args.flatMap(leadingName), [NAME]), 'either')],
  ['getopts', getopts],
])

function leadingName(expression: string): string[] {
  return expression.match(/[A-Za-z_]\w*/) ?? []
}

function setAll(state: State, names: readonly string[], items: readonly string[]): State {
  return names.reduce((now, name) => withVariable(now, name, items), state)
}

function leave(flow: Outcome['flow']): Builtin {
  return ({ args: [code = ''] }, state, { canReturn, canBreak }) => {
    if (flow !== 'exit' && !(flow === 'return' ? canReturn : canBreak)) return ending(state, 'either')
    if (flow === 'break' || flow === 'continue')
      return [{ state, flow, status: 'either', outerLoops: Number(code) > 1 ? Number(code) - 1 : 0 }]
    return [{ state, flow, status: /^\d+$/.test(code) ? statusOf(code === '0') : 'either' }]
  }
}

async function runText(text: string, state: State, scope: Scope): Promise<Outcome[]> {
  if (!isKnown(text)) scope.world.meetUnknownCode()
  if (text.trim() === ANY) return ending(print(state, UNKNOWN_OUTPUT, scope), 'either')
  return scope.evaluate(parseBash(text), state, deeper(scope, { source: text, pipeline: undefined }))
}

async function source(call: Call, state: State, scope: Scope): Promise<Outcome[]> {
  const [path = ''] = call.args
  return runText((await (call.pipes.get(path) ?? call.stdin).read()).text, state, scope)
}

const SET_LETTERS: Record<string, string> = {
  e: 'errexit',
  u: 'nounset',
  f: 'noglob',
  C: 'noclobber',
  a: 'allexport',
  x: 'xtrace',
}

function set({ args }: Call, state: State): Outcome[] {
  const options = new Set(state.options)
  let at = 0
  while (/^[-+][A-Za-z]+$/.test(args[at] ?? '')) {
    const [sign, ...letters] = args[at++] as string
    for (const letter of letters) {
      const name = (letter === 'o' ? args[at++] : SET_LETTERS[letter]) ?? letter
      if (sign === '-') options.add(name)
      else options.delete(name)
    }
  }
  const rest = args.slice(args[at] === '--' ? at + 1 : at)
  const positional = at < args.length ? [state.positional[0] ?? '', ...rest] : state.positional
  return ending({ ...state, options, positional }, 'ok')
}

/** Which option comes next is not followed, so it is known only if there is just one. */
function getopts({ args: [, name = '', ...own] }: Call, state: State): Outcome[] {
  const given = (own.length > 0 ? own : state.positional.slice(1)).filter((word) => word[0] === '-' || !isKnown(word))
  const letter = /^-(\w)$/.exec(given.join(' '))?.[1] ?? ANY
  return given.length === 0
    ? ending(state, 'failed')
    : ending(withVariable(setAll(state, ['OPTARG'], [ANY]), name, [letter]), 'either')
}

function shopt({ args }: Call, state: State): Outcome[] {
  const given = new Options(args)
  const kept = [...state.options].filter((name) => !(given.has('-u') && given.operands.includes(name)))
  return ending({ ...state, options: new Set(given.has('-s') ? [...kept, ...given.operands] : kept) }, 'ok')
}

function shift({ args: [count = '1'] }: Call, state: State): Outcome[] {
  const [name = '', ...rest] = state.positional
  const isUnknown = !isKnown(count) || rest.at(-1)?.includes(ANY)
  return ending({ ...state, positional: [name, ...(isUnknown ? [ANY] : rest.slice(Number(count)))] }, 'either')
}

function unset({ args }: Call, state: State): Outcome[] {
  const options = new Options(args)
  if (!options.has('-f')) return ending(setAll(state, options.operands, []), 'ok')
  const functions = new Map([...state.functions].filter(([name]) => !options.operands.includes(name)))
  return ending({ ...state, functions }, 'ok')
}

function trap({ args }: Call, state: State): Outcome[] {
  const [action = '', ...signals] = new Options(args, { stopsAtOperand: true }).operands
  const traps = new Map(state.traps)
  for (const signal of signals) {
    if (action === '-' || action === '') traps.delete(signal)
    else traps.set(signal, action)
  }
  return ending({ ...state, traps }, 'ok')
}

export function readOptions(args: readonly string[]): { options: Options; separator: string } {
  const options = new Options(args, { valued: '-a -d -i -n -N -p -t -u' })
  return { options, separator: options.has('-d') ? options.value('-d')?.[0] || '\0' : '\n' }
}

async function read(call: Call, state: State): Promise<Outcome[]> {
  const { options, separator } = readOptions(call.args)
  const { text, isExact } = await call.stdin.read()
  const records = recordsOf(text, separator)
  // Where an earlier `read` left off is not followed, so only an input of one record is known.
  const line = records.length === 1 && isExact && options.hasOnly('-r -d -a') ? (records[0] as string) : ANY
  const separators = state.variables.get('IFS')?.[0]
  const fields = splitFields(line, separators).filter((field) => field !== '')
  const array = options.value('-a')
  if (array) return ending(withVariable(state, array, fields), 'either')
  const names = options.operands.length > 0 ? options.operands : ['REPLY']
  const after = names.reduce((now, name, at) => {
    const value = at < names.length - 1 ? (fields[at] ?? '') : fields.slice(at).join(separators?.[0] ?? ' ')
    return withVariable(now, name, [at > 0 && line.includes(ANY) ? ANY : value])
  }, state)
  return ending(after, 'either')
}

async function mapfile(call: Call, state: State, scope: Scope): Promise<Outcome[]> {
  const options = new Options(call.args, { valued: '-d -n -O -s -u -C -c' })
  const { text } = await inputOf(call, [], scope.world).read()
  const records = recordsOf(text, options.has('-d') ? options.value('-d')?.[0] || '\0' : '\n')
  return ending(withVariable(state, options.operands[0] ?? 'MAPFILE', records), 'ok')
}

function printf({ args }: Call, state: State, scope: Scope): Outcome[] {
  if (args[0] === '-v') return ending(withVariable(state, args[1] ?? '', [formatted(args.slice(2))]), 'ok')
  return ending(
    print(
      state,
      lazyStream(async () => formatted(args)),
      scope,
    ),
    'ok',
  )
}
