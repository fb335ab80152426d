import { normalize } from '../../paths.ts'
import { Options } from '../options.ts'
import { ANY, isKnown } from '../unknown.ts'
import type { Call } from '../world.ts'
import type { Scope } from './scope.ts'
import { ending, type Outcome, type State, withVariable } from './state.ts'

/** When `cd` fails, the commands after it run where the shell already was. */
export async function changeFolder(call: Call, state: State, scope: Scope): Promise<Outcome[]> {
  const options = new Options(call.args)
  if (options.operands.length > 1) return ending(state, 'failed')
  const [named] = options.operands
  if (named === '') return ending(state, 'ok')
  const home = async (): Promise<string | undefined> =>
    state.variables.get('HOME')?.[0] ?? (await scope.world.variable('HOME', call))
  const target = (named === '-' ? state.variables.get('OLDPWD')?.[0] : (named ?? (await home()))) ?? ANY

  const files = scope.world.filesAt(call)
  const spelled = files.absolute(target)
  const cwd = options.has('-P') ? await files.resolve(target, true) : isKnown(spelled) ? normalize(spelled) : spelled
  const status = await files.test(cwd, true, ({ kind }) => kind === 'folder')
  const arrived = { ...withVariable(state, 'OLDPWD', [state.cwd]), cwd, failedCd: undefined }
  return [
    ...(status === 'failed' ? [] : ending(arrived, 'ok')),
    ...(status === 'ok' ? [] : ending({ ...state, failedCd: call.fragment }, 'failed')),
  ]
}

export async function pushFolder(call: Call, state: State, scope: Scope): Promise<Outcome[]> {
  if (call.args[0] === '-n') return ending({ ...state, folderStack: [...state.folderStack, ANY] }, 'ok')
  const isRotation = call.args.length === 0 || /^[-+]\d/.test(call.args[0] ?? '')
  const outcomes = await changeFolder(isRotation ? { ...call, args: [ANY] } : call, state, scope)
  const folderStack = [...state.folderStack, state.cwd]
  return outcomes.map((outcome) =>
    outcome.status === 'ok' ? { ...outcome, state: { ...outcome.state, folderStack } } : outcome,
  )
}

export function popFolder(_call: Call, state: State): Outcome[] {
  const cwd = state.folderStack.at(-1)
  if (cwd === undefined) return ending(state, 'failed')
  return ending({ ...state, cwd, folderStack: state.folderStack.slice(0, -1) }, 'ok')
}
