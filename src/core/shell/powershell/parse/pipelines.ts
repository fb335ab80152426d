import { type Argument, constant, type Expression, type Redirect, type Stage, type Statement } from '../syntax.ts'
import { NUMBER, readExpression, readList, readPrimary, UNARY } from './expressions.ts'
import type { Scanner } from './scanner.ts'
import { readBareWord, WORD_END } from './strings.ts'

const STAGE_END = /[\r\n;|&)}]|$/y
const ASSIGNABLE = /^(?:variable|cast|list|member|index|group)$/

/** Pipelines joined by `&&` and `||`, or an assignment. */
export function readChain(scanner: Scanner): Statement {
  const first = readPipeline(scanner)
  const chain: Statement = { type: 'chain', first, rest: [] }
  for (;;) {
    const operator = scanner.skipBlanks().take(/&&|\|\|/y)
    if (!operator) return chain.rest.length > 0 ? chain : first
    chain.rest.push({ needs: operator === '&&' ? 'ok' : 'failed', statement: readPipeline(scanner.skipLines()) })
  }
}

function readPipeline(scanner: Scanner): Statement {
  const start = scanner.at
  const first = startsExpression(scanner) ? readExpression(scanner) : undefined
  const operator = first && scanner.skipBlanks().take(/(?:[-+*/%]|\?\?)?=/y)
  if (first && operator) {
    if (!ASSIGNABLE.test(first.type)) throw scanner.error('this cannot be assigned to')
    const value = scanner.nested(() => scanner.grammar.statement(scanner.skipLines()))
    return { type: 'assignment', target: first, operator: operator.slice(0, -1), value }
  }
  const stages: Stage[] = [first ? { type: 'expression', value: first, redirects: [] } : readCommand(scanner)]
  while (first && readRedirect(scanner.skipBlanks(), stages[0]?.redirects ?? []));
  while (scanner.takeAhead(/\|(?!\|)/y)) {
    if (startsExpression(scanner.skipLines())) throw scanner.error('only a command can follow a pipe')
    stages.push(readCommand(scanner))
  }
  return { type: 'pipeline', stages, text: scanner.source.slice(start, scanner.at).trim() }
}

function startsExpression(scanner: Scanner): boolean {
  if (scanner.sees(/[$('"‘-„[{,@]/y) || scanner.sees(UNARY)) return true
  const start = scanner.at
  // `7z` and `1.ps1` are commands.
  const isNumber = scanner.take(NUMBER) !== undefined && !scanner.sees(/\.?[a-z\\]/iy)
  scanner.at = start
  return isNumber
}

function readCommand(scanner: Scanner): Stage {
  const operator = scanner.take(/&(?!&)|\.(?=[\s$'"({])/y)
  if (scanner.skipBlanks().next === '<') throw scanner.unexpected()
  const name = operator ? readWord(scanner) : readBareWord(scanner)
  const stage: Stage = { type: 'command', name, args: [], redirects: [], isDotted: operator === '.' }
  while (!scanner.skipBlanks().sees(STAGE_END)) {
    if (readRedirect(scanner, stage.redirects)) continue
    if (scanner.take(/--%(?=\s)/y)) stage.args.push(...readVerbatim(scanner))
    else stage.args.push(readArgument(scanner))
  }
  return stage
}

/** After `--%`, only quotes and `%NAME%` mean anything. */
function readVerbatim(scanner: Scanner): Argument[] {
  const words = scanner.take(/[^\r\n|]*/y)?.match(/(?:"[^"]*"|[^\s"])+/g) ?? []
  return words.map((word) => {
    const pieces = word.replaceAll('"', '').split(/%(\w+)%/)
    const parts = pieces.map(
      (piece, at): Expression => (at % 2 ? { type: 'variable', name: `env:${piece.toLowerCase()}` } : constant(piece)),
    )
    return { type: 'value', value: { type: 'text', parts } }
  })
}

function readRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  if (scanner.take(/[1-6*]>&[12]/y)) return true
  const operator = scanner.take(/[1-6*]?>>?/y)
  if (!operator) return false
  const target = readWord(scanner.skipBlanks())
  redirects.push({ target, isAppending: operator.endsWith('>>'), takesOutput: /^[1*>]/.test(operator) })
  return true
}

function readArgument(scanner: Scanner): Argument {
  const splat = scanner.take(/@\w+(?=[\s;|&)}]|$)/y)
  if (splat) return { type: 'splat', name: splat.slice(1).toLowerCase() }
  const parameter = scanner.take(/[-–—][a-z_?][\w-]*(?::|(?=[\s;|&(){}]|$))/iy)
  if (!parameter) return { type: 'value', value: readList(scanner, readWord) }
  const value = parameter.endsWith(':') ? readList(scanner.skipBlanks(), readWord) : undefined
  return { type: 'parameter', name: parameter.slice(1).replace(/:$/, ''), value }
}

/** A string or a group ends the argument that it starts. A variable does not, as in `$root\dist`. */
export function readWord(scanner: Scanner): Expression {
  if (scanner.next === '<') throw scanner.error("'<' is not supported")
  if (scanner.sees(/@['"]\S/y)) throw scanner.error('text follows the start of a here-string')
  const value = readPrimary(scanner)
  if (!value) return readBareWord(scanner)
  const continues = value.type === 'variable' && !scanner.sees(WORD_END) && !scanner.sees(/>|`\r?\n/y)
  return continues ? { type: 'text', parts: [value, readBareWord(scanner)] } : value
}
