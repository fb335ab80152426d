import { joinStreams, NO_OUTPUT, type Stream } from '../stream.ts'
import type { Call, Launcher, Result } from '../world.ts'

export interface Command {
  readonly words: readonly string[]
  readonly cwd?: string
}

/** Runs commands one after another on behalf of `call`, as `xargs` and `find -exec` do. */
export async function launchEach(commands: readonly Command[], call: Call, launcher: Launcher): Promise<Result> {
  let { moment } = call
  const printed: Stream[] = []
  for (const { words, cwd = call.cwd } of batched(commands)) {
    const [program = '', ...args] = words
    const result = await launcher.launch({ ...call, program, args, cwd, moment, stdin: NO_OUTPUT })
    printed.push(result.stdout)
    moment = result.moment
  }
  return { status: 'either', stdout: joinStreams(printed), moment }
}

// Thousands of `rm` calls that differ only in their last word do what one call with all those words does.
function batched(commands: readonly Command[]): readonly Command[] {
  const [first] = commands
  const head = first?.words.slice(0, -1) ?? []
  const isAlike = ({ words, cwd }: Command): boolean =>
    cwd === first?.cwd && words.length === head.length + 1 && head.every((word, at) => word === words[at])
  if (!first || head[0] !== 'rm' || !commands.every(isAlike)) return commands
  return [{ ...first, words: [...head, ...commands.map(({ words }) => words.at(-1) as string)] }]
}
