// Starts programs and script files from PowerShell or cmd.

import { CannotTell } from '../../limits.ts'
import { baseName } from '../../paths.ts'
import { NO_OUTPUT, type Stream } from '../stream.ts'
import { isKnown } from '../unknown.ts'
import { locate, withSlashes } from './locate.ts'
import { EVERY_JUMP, type Runspace } from './runspace.ts'
import type { Value } from './value.ts'

const MOST_NESTED_FILES = 3

/** These read Windows paths themselves, among other text. */
const KEEPS_BACKSLASHES = /^(?:cmd|pwsh|powershell|reg)(?:\.exe)?$/
const WINDOWS_PATH = /^(?:[a-z]:|[\w./~\ufdd1-\ufdd3\ufffe\uffff:-]*)(?:\\[\w ./@*\ufdd1\ufffe\uffff-]*)+$/i

export function startProgram(
  word: string,
  args: readonly string[],
  stdin: Stream,
  runspace: Runspace,
): Promise<Stream> {
  const name = baseName(withSlashes(word)).toLowerCase()
  if (name === '') return Promise.resolve(NO_OUTPUT)
  const keeps = KEEPS_BACKSLASHES.test(name)
  const words = args.map((arg) => (!keeps && WINDOWS_PATH.test(arg) ? withSlashes(arg) : arg))
  const path = withSlashes(word)
  return runspace.launch(path.slice(0, path.lastIndexOf('/') + 1) + name.replace(/\.com$/, ''), words, stdin)
}

/** A file that cannot be read or parsed is a program like any other. */
export async function runFile<Code>(
  word: string,
  runspace: Runspace,
  parse: (source: string) => Code,
  run: (code: Code, path: string) => Promise<Value[]>,
): Promise<Value[] | undefined> {
  const { world, isInFile, fragment } = runspace
  const path = await locate(word, runspace)
  const depth = runspace.running.filter((code) => typeof code === 'string').length
  if (!world.isResolving) world.meetUnknownCode()
  const source = world.isResolving && depth < MOST_NESTED_FILES ? await runspace.files.read(path) : undefined
  const code = source && isKnown(source) ? parsed(source, parse) : undefined
  if (code === undefined) {
    world.meetOpaqueProgram()
    runspace.conclude('either')
    return undefined
  }
  runspace.isInFile = true
  const output = await runspace.inside(path, () => runspace.catching(EVERY_JUMP, () => run(code, path)))
  Object.assign(runspace, { isInFile, fragment })
  return output
}

function parsed<Code>(source: string, parse: (source: string) => Code): Code | undefined {
  try {
    return parse(source)
  } catch (error) {
    if (error instanceof CannotTell) return undefined
    throw error
  }
}
