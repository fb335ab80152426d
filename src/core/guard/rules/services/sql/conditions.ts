import { type Statement, splitAt } from './statements.ts'

const MOST_NESTED = 8
const LONGEST_TERM = 8

/** The usual ways to write a condition that only satisfies a client's demand for one. */
const ALWAYS =
  /^(?:TRUE|[1-9]\d*|NOT (?:FALSE|0)|(\S+) [<>]? ?= \1|ID IS NOT NULL|ID (?:> =?|< >|! =) ?(?:0|- 1)|\S+ I?LIKE '%')$/

/** Whether a WHERE clause leaves no row out. */
export function matchesEveryRow(condition: Statement, nesting = 0): boolean {
  return splitAt(condition, 'OR').some((branch) => splitAt(branch, 'AND').every((term) => isTrue(term, nesting)))
}

function isTrue(term: Statement, nesting: number): boolean {
  const inner = term.slice(1, -1)
  const [first] = term
  if (first?.key === '(' && inner.every(({ depth }) => depth > first.depth)) {
    return nesting < MOST_NESTED && matchesEveryRow(inner, nesting + 1)
  }
  if (term.length > LONGEST_TERM) return false
  const text = term
    .map(({ key, text }) => (key === "'" ? `'${text}'` : text.toUpperCase()))
    .join(' ')
    .slice(0, 200)
  const [, left, comparison, right] = /^(\d+) (<|>|< >|! =) (\d+)$/.exec(text) ?? []
  const difference = Number(left) - Number(right)
  if (comparison) return comparison === '<' ? difference < 0 : comparison === '>' ? difference > 0 : difference !== 0
  return ALWAYS.test(text)
}
