import { expect, test } from 'vitest'
import { bandOf } from '../../src/core/plan/band.ts'
import { paneOf } from '../../src/core/plan/pane.ts'
import { NO_PLAN } from '../../src/core/plan/progress.ts'
import { tasksAfter } from '../../src/core/plan/tasks.ts'
import { columnsOf, textOf } from '../../src/core/text/line.ts'

const EMPTY = { ...NO_PLAN, file: 'docs/plan.md', files: ['docs/plan.md'] }
const TASKS = [{ id: '1', name: 'a', status: 'todo' }]

test.each([
  [EMPTY, [], 'plan.md · nothing to count'],
  [{ ...EMPTY, status: 'draft' }, [], 'plan.md · status: draft'],
  [{ ...EMPTY, steps: { done: 999, total: 1000 }, next: ['b'] }, [], 'plan.md · steps 999/1000 (99%) · next: b'],
  [NO_PLAN, TASKS, "none · Claude's tasks 0/1"],
])('band %#', (progress, tasks, expected) => {
  expect(textOf(bandOf(progress, tasks))).toBe(`plan ▸ ${expected}`)
})

test('at any width the views fit, wide letters too, and the numbers go last', () => {
  const long = '類似性検出ツールの改善課題'.repeat(4)
  const progress = { ...EMPTY, title: long, now: long, phases: { done: 1, total: 12 }, steps: { done: 30, total: 120 } }
  for (let columns = 1; columns < 300; columns++) {
    const band = bandOf(progress, TASKS, columns)
    for (const line of [band, ...paneOf(progress, TASKS, columns)]) expect(columnsOf(line)).toBeLessThanOrEqual(columns)
    if (columns >= 55) expect(textOf(band)).toMatch(/phases 1\/12 · steps 30\/120 \(25%\).*tasks 0\/1$/)
  }
})

test('the pane shows eight tasks, from where the work is', () => {
  const tasks = Array.from({ length: 20 }, (_, at) => ({ name: `t${at}`, status: at < 9 ? 'done' : 'todo' }))
  const lines = paneOf(NO_PLAN, tasks, 80).map(textOf)
  expect([lines[1], lines[2], lines.at(-1)]).toEqual(["Claude's tasks 9/20", '  ○ t9', '  and 12 more'])
})

test.each([
  [{ status: 'completed' }, { success: true }, ['done']],
  [{ status: 'completed' }, { success: false }, ['todo']],
  [{ status: 'completed' }, { statusChange: { to: 'in_progress' } }, ['active']],
  [{ status: 'deleted' }, {}, []],
  [{ owner: 'me' }, null, ['todo']],
])('an update %j answered %j leaves %j', (input, result, expected) => {
  const tasks = tasksAfter(TASKS, 'TaskUpdate', { taskId: '1', ...input }, result)
  expect(tasks.map(({ status }) => status)).toEqual(expected)
})
