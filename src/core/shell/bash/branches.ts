import { matcherOf } from '../pattern.ts'
import { binaryTest, unaryTest } from '../programs/test.ts'
import { isLiteral } from '../unknown.ts'
import { allOf, negate, oneOf, type Status, statusOf } from '../world.ts'
import { expandPattern, expandText } from './expand.ts'
import type { Syntax } from './parse.ts'
import { evaluateFrom, type Scope, siteOf } from './scope.ts'
import { ending, type Outcome, type State, split } from './state.ts'
import { type Expansion, substitute } from './substitute.ts'

export async function runIf(node: Syntax.If, start: State, scope: Scope): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  let undecided = [start]
  for (const branch of [node, ...node.elif]) {
    const tested = await evaluateFrom(branch.clause, undecided, { ...scope, isCondition: true })
    const { passed, failed, leaving } = split(tested)
    outcomes.push(...leaving, ...(await evaluateFrom(branch.then, passed, scope)))
    undecided = failed
  }
  if (node.else) return [...outcomes, ...(await evaluateFrom(node.else, undecided, scope))]
  return [...outcomes, ...undecided.flatMap((state) => ending(state, 'ok'))]
}

export async function runCase(node: Syntax.Case, start: State, scope: Scope): Promise<Outcome[]> {
  const expansion = await substitute([node.word, ...node.items.flatMap(({ pattern }) => pattern)], start, scope)
  const subject = expandText(node.word, expansion)
  const outcomes: Outcome[] = []
  let isUndecided = true
  let fallingThrough: State[] = []
  for (const item of node.items) {
    const match: Status = isUndecided ? oneOf(item.pattern.map((word) => matches(subject, word, expansion))) : 'failed'
    const entering = match === 'failed' ? fallingThrough : [expansion.state, ...fallingThrough]
    const ran = await evaluateFrom(item.body, entering, scope)
    outcomes.push(...ran)
    fallingThrough = item.terminator === ';&' ? ran.filter(({ flow }) => !flow).map(({ state }) => state) : []
    if (match === 'ok' && item.terminator !== ';;&') isUndecided = false
  }
  return isUndecided ? [...outcomes, ...ending(expansion.state, 'ok')] : outcomes
}

function matches(subject: string, word: Syntax.Word, expansion: Expansion): Status {
  const pattern = expandPattern(word, expansion)
  if (pattern === '*') return 'ok'
  return isLiteral(subject + pattern)
    ? statusOf(matcherOf(pattern, expansion.state.options.has('nocasematch'))(subject))
    : 'either'
}

export async function runTest(node: Syntax.TestCommand, start: State, scope: Scope): Promise<Outcome[]> {
  const expansion = await substitute([node.expression], start, scope)
  const files = scope.world.filesAt(siteOf(expansion.state, scope))

  async function decide(test: Syntax.TestExpression): Promise<Status> {
    switch (test.type) {
      case 'TestUnary':
        return unaryTest(test.operator, expandText(test.operand, expansion), files)
      case 'TestBinary': {
        const left = expandText(test.left, expansion)
        if (test.operator === '==' || test.operator === '=') return matches(left, test.right, expansion)
        if (test.operator === '!=') return negate(matches(left, test.right, expansion))
        return binaryTest(left, test.operator, expandText(test.right, expansion))
      }
      case 'TestLogical':
        return (test.operator === '&&' ? allOf : oneOf)(await Promise.all(test.operands.map(decide)))
      case 'TestNot':
        return test.negations.length % 2 === 1 ? negate(await decide(test.operand)) : decide(test.operand)
      case 'TestGroup':
        return decide(test.expression)
    }
  }

  return ending(expansion.state, await decide(node.expression))
}
