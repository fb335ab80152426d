// The lines that are a step each.

import type { Item, Status } from './status.ts'

export interface Step extends Item {
  readonly format: 'checklist' | 'org' | 'todo.txt'
}

// With no bullet only the two plain boxes count, since logs start lines with `[!]` or `[-]`.
// Kiro puts a star after the box of an optional step.
const BOX = /^\s*(?:(?:[-*+]|\d+[.)])\s+|(?=\[[ xX]))\[([ xX/~<>!?-])\](?:\\?\*)?\s+(?:- +)?(\S.*)/
const BOXES: Record<string, Status> = { x: 'done', X: 'done', '/': 'active', '~': 'active', '-': 'dropped' }

const HEADLINE = /^\*+ +([A-Z-]+)(?: +(?:\[#\w\] +)?(.*)|$)/
const KEYWORDS: Record<string, Status> = {
  DONE: 'done',
  DOING: 'active',
  'IN-PROGRESS': 'active',
  STARTED: 'active',
  WAITING: 'active',
  HOLD: 'active',
  CANCELLED: 'dropped',
  CANCELED: 'dropped',
  TODO: 'todo',
  NEXT: 'todo',
}

/** Kiro writes `[-]` for the step that it is working on. */
export function stepIn(line: string, isKiro = false): Step | undefined {
  const [, mark, text = ''] = BOX.exec(line) ?? []
  if (mark !== undefined)
    return { format: 'checklist', name: text, status: isKiro && mark === '-' ? 'active' : (BOXES[mark] ?? 'todo') }
  const [, keyword = '', name = ''] = HEADLINE.exec(line) ?? []
  const status = KEYWORDS[keyword]
  return status && { format: 'org', name, status }
}

export function todoTxtSteps(text: string): Step[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => ({
      format: 'todo.txt',
      name: line.replace(/^(?:x )?(?:\([A-Z]\) )?(?:\d{4}-\d\d-\d\d ){0,2}/, ''),
      status: line.startsWith('x ') ? 'done' : 'todo',
    }))
}

export function orgSteps(text: string): Step[] {
  let isInBlock = false
  return text.split('\n').flatMap((line) => {
    const edge = /^\s*#\+(begin|end)_(?:src|example|comment)/i.exec(line)?.[1]
    if (edge) isInBlock = edge.toLowerCase() === 'begin'
    return (!isInBlock && stepIn(line)) || []
  })
}
