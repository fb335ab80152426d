import { NO_OUTPUT } from '../stream.ts'
import { ANY, isLiteral } from '../unknown.ts'
import {
  allOf,
  type Call,
  type Files,
  type Launcher,
  negate,
  oneOf,
  printing,
  type Result,
  type Status,
  statusOf,
} from '../world.ts'

export async function test(call: Call, { world }: Launcher): Promise<Result> {
  const words = call.program === '[' ? call.args.slice(0, -1) : call.args
  return printing(call, NO_OUTPUT, await decide(words, world.filesAt(call)))
}

async function decide(words: readonly string[], files: Files): Promise<Status> {
  const [first = '', second = '', third = ''] = words
  if (words.length <= 1) return unaryTest('-n', first, files)
  for (const [operator, combine] of [
    ['-o', oneOf],
    ['-a', allOf],
  ] as const) {
    const at = words.indexOf(operator, 1)
    if (at < 0 || words.includes('(')) continue
    return combine([await decide(words.slice(0, at), files), await decide(words.slice(at + 1), files)])
  }
  if (first === '!') return negate(await decide(words.slice(1), files))
  if (words.length === 2) return unaryTest(first, second, files)
  return words.length === 3 ? binaryTest(first, second, third) : 'either'
}

export async function unaryTest(operator: string, operand: string, files: Files): Promise<Status> {
  switch (operator) {
    case '-n':
      return operand.includes(ANY) ? 'either' : statusOf(operand !== '')
    case '-z':
      return negate(await unaryTest('-n', operand, files))
    case '-e':
      return files.test(operand, true, () => true)
    case '-f':
      return files.test(operand, true, ({ kind }) => kind === 'file')
    case '-d':
      return files.test(operand, true, ({ kind }) => kind === 'folder')
    case '-L':
    case '-h':
      return files.test(operand, false, ({ kind }) => kind === 'link')
    case '-s': {
      const isFilled = await files.test(operand, true, ({ size, madeBy }) => size > 0 && !madeBy)
      return isFilled === 'ok' ? 'ok' : allOf([await files.test(operand, true, () => true), 'either'])
    }
    case '-r':
    case '-w':
    case '-x':
      return allOf([await files.test(operand, true, () => true), 'either'])
    default:
      return 'either'
  }
}

const COMPARISONS = new Map<string, (a: number, b: number) => boolean>([
  ['-eq', (a, b) => a === b],
  ['-ne', (a, b) => a !== b],
  ['-lt', (a, b) => a < b],
  ['-le', (a, b) => a <= b],
  ['-gt', (a, b) => a > b],
  ['-ge', (a, b) => a >= b],
])

export function binaryTest(left: string, operator: string, right: string): Status {
  if (!isLiteral(left + right)) return 'either'
  if (/^(?:==?|!=)$/.test(operator)) return statusOf((left === right) === (operator !== '!='))
  const compare = COMPARISONS.get(operator)
  return compare && /^-?\d+ -?\d+$/.test(`${left} ${right}`) ? statusOf(compare(Number(left), Number(right))) : 'either'
}
