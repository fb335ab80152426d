import { Options } from '../../../shell/options.ts'
import type { Call } from '../../../shell/world.ts'
import { NOTHING, type Reader, type Reading, type Surroundings } from '../rule.ts'
import { runPassages, scriptText } from './run.ts'

const SHEBANG = /^#!\s*\S*\/(?:env\s+(?:-S\s+)?)?(?:ba|z|da|k|a)?sh\b([^\n]*)/
const INSTALLED = /^\/(?:usr|s?bin|opt|nix|snap)\/|(?:^|\/)(?:node_modules|\.?venv)\/|\/(?:gradlew|mvnw|configure)$/

export const shellFiles: Reader = {
  programs: ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'source'],
  read(call, surroundings) {
    const options = new Options(call.args, { valued: '-o -O', stopsAtOperand: true })
    const [path, ...args] = options.operands
    // Other files that are sourced hold settings.
    if (path === undefined || (call.program === 'source' && !/\.(?:ba)?sh$/.test(path))) return NOTHING
    return readFile(path, args, options.has('-e'), call, surroundings, () => true)
  },
}

/** For a program that is started by its path. */
export function readExecutable(call: Call, surroundings: Surroundings): Promise<Reading> | Reading {
  const { executable = '' } = call
  const isShell = (text: string): boolean =>
    SHEBANG.test(text) || (executable.endsWith('.sh') && !text.startsWith('#!'))
  return readFile(executable, call.args, false, call, surroundings, isShell)
}

async function readFile(
  path: string,
  args: readonly string[],
  exitsOnError: boolean,
  call: Call,
  surroundings: Surroundings,
  isShell: (text: string) => boolean,
): Promise<Reading> {
  const text = INSTALLED.test(path) ? undefined : await scriptText(path, call, surroundings)
  if (text === undefined || !isShell(text)) return NOTHING
  const options = exitsOnError || / -\w*e/.test(SHEBANG.exec(text)?.[1] ?? '') ? ['errexit'] : []
  const passage = {
    text: text.replace(/\$\{BASH_SOURCE(?:\[0\])?\}|\$BASH_SOURCE\b/g, () => '${0}'),
    positional: [path, ...args],
    options,
  }
  return runPassages([passage], { path, name: path, cwd: call.cwd }, call, surroundings)
}
