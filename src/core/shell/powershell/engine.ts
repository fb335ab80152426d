import { callBlock } from './blocks.ts'
import type { Calling, Evaluator } from './evaluator.ts'
import { evaluateExpression } from './expressions.ts'
import { EVERY_JUMP, type Runspace } from './runspace.ts'
import { runStatements } from './statements.ts'
import type { Block } from './syntax.ts'
import type { Value } from './value.ts'

/** Runs a whole script to its end. */
export function runScript(script: Block, how: Calling, runspace: Runspace): Promise<Value[]> {
  const evaluator: Evaluator = {
    runspace,
    evaluate: (expression) => evaluateExpression(expression, evaluator),
    run: (statements) => runStatements(statements, evaluator),
    call: (block, calling) => callBlock(block, calling, evaluator),
  }
  return runspace.catching(EVERY_JUMP, () => evaluator.call(script, how))
}
