// The tree of a PowerShell script. Names of variables, types and operators are in lower case.

export type Expression =
  | { type: 'constant'; value: string | number }
  | { type: 'text'; parts: Expression[] }
  | { type: 'variable'; name: string }
  | { type: 'list'; items: Expression[] }
  /** `( )`, `$( )` and, as a list, `@( )`. */
  | { type: 'group'; body: Statement[]; isList: boolean }
  | { type: 'table'; entries: { key: Expression; value: Statement }[] }
  | { type: 'block'; block: Block }
  | { type: 'type'; name: string }
  | { type: 'cast'; name: string; operand: Expression }
  | { type: 'unary'; operator: string; operand: Expression }
  | { type: 'binary'; operator: string; left: Expression; right: Expression }
  | { type: 'choice'; condition: Expression; ifTrue: Expression; ifFalse: Expression }
  /** With `args` it is a method call. */
  | { type: 'member'; target: Expression; name: Expression; args: Expression[] | undefined }
  | { type: 'index'; target: Expression; index: Expression }

export interface Parameter {
  name: string
  isSwitch: boolean
  isPiped: boolean
  fallback: Expression | undefined
}

export interface Block {
  parameters: Parameter[]
  body: Statement[]
  text: string
}

export type Argument =
  | { type: 'parameter'; name: string; value: Expression | undefined }
  | { type: 'value'; value: Expression }
  | { type: 'splat'; name: string }

export interface Redirect {
  target: Expression
  isAppending: boolean
  takesOutput: boolean
}

export type Stage = { redirects: Redirect[] } & (
  | { type: 'command'; name: Expression; args: Argument[]; isDotted: boolean }
  | { type: 'expression'; value: Expression }
)

export type Jump = 'break' | 'continue' | 'return' | 'exit' | 'throw'

export type Statement =
  | { type: 'pipeline'; stages: Stage[]; text: string }
  | { type: 'chain'; first: Statement; rest: { needs: 'ok' | 'failed'; statement: Statement }[] }
  | { type: 'assignment'; target: Expression; operator: string; value: Statement }
  | { type: 'if'; clauses: { condition: Statement; body: Statement[] }[]; otherwise: Statement[] }
  | { type: 'foreach'; name: string; items: Statement; body: Statement[] }
  /** `round` includes the test. `step` follows it, even after `continue`. */
  | { type: 'loop'; setup: Statement[]; round: Statement[]; step: Statement }
  | { type: 'switch'; subject: Statement; isExact: boolean; clauses: { test: Expression; body: Statement[] }[] }
  | { type: 'try'; body: Statement[]; handlers: Statement[][]; cleanup: Statement[] }
  | { type: 'function'; name: string; block: Block }
  /** A block that runs for each piped value. */
  | { type: 'process'; body: Statement[] }
  | { type: 'sequence'; body: Statement[] }
  | { type: 'jump'; to: Jump; value: Statement | undefined }

export function constant(value: string | number): Expression {
  return { type: 'constant', value }
}
