// A plan's progress in one line.

import { baseName } from '../paths.ts'
import { columnsOf, cut, fitted, type Line, type Span, span } from '../text/line.ts'
import { type Progress, type Tally, tallyOf } from './progress.ts'
import type { Item } from './status.ts'

const SEPARATOR = span(' · ', 'faint')
const SHORTEST_TITLE = 10
const SHORTEST_REMARK = 16

export function fractionOf({ done, total }: Tally): string {
  return `${done}/${total}`
}

/** Never 100 before the last is done. */
export function percentOf({ done, total }: Tally): number {
  return done === total ? 100 : Math.min(99, Math.round((100 * done) / total))
}

/** With little room the words give way, and the numbers stay. */
export function bandOf(progress: Progress, tasks: readonly Item[], columns = Number.POSITIVE_INFINITY): Line {
  const { file, phases, steps, problems } = progress
  const counts = [
    ...countOf(phases, `phases ${fractionOf(phases)}`),
    ...countOf(steps, `steps ${fractionOf(steps)} (${percentOf(steps)}%)`),
  ]
  const isIncomplete = problems.length > 0 && progress.files.length > 0
  const warning = isIncomplete ? [span('partly read', 'warning')] : []
  const taskTally = tallyOf(tasks)
  const lineOf = (title: Span[], remark: Span[], owner = "Claude's "): Line => {
    const taskCount = countOf(taskTally, `${owner}tasks ${fractionOf(taskTally)}`)
    const parts = [...title, ...counts, ...warning, ...remark, ...taskCount]
    return [span('plan ▸ ', 'faint'), ...parts.flatMap((part, at) => (at === 0 ? part : [SEPARATOR, part]))]
  }

  const title = span(progress.title ?? (file === null ? 'none' : baseName(file)), 'strong')
  const remark = remarkOf(progress)
  const whole = lineOf([title], remark ? [remark] : [])
  if (columnsOf(whole) <= columns) return whole

  const room = columns - columnsOf(lineOf([span('')], [span('')]))
  if (remark && room >= SHORTEST_TITLE + SHORTEST_REMARK) {
    const shortTitle = cut(title, Math.max(SHORTEST_TITLE, Math.floor(room * 0.4), room - columnsOf([remark])))
    return lineOf([shortTitle], [cut(remark, room - columnsOf([shortTitle]))])
  }
  const titleRoom = columns - columnsOf(lineOf([span('')], []))
  if (titleRoom >= Math.min(SHORTEST_TITLE, columnsOf([title]))) return lineOf([cut(title, titleRoom)], [])
  return fitted(counts.length > 0 ? lineOf([], [], '') : lineOf([title], [], ''), columns)
}

function countOf({ done, total }: Tally, text: string): Span[] {
  return total === 0 ? [] : [span(text, done === total ? 'good' : 'plain')]
}

function remarkOf({ file, files, problems: [problem], phases, steps, status, now, next }: Progress): Span | undefined {
  if (problem !== undefined && files.length === 0) return span(problem, 'warning')
  if (file === null) return undefined
  if (phases.total + steps.total === 0) return span(status === null ? 'nothing to count' : `status: ${status}`)
  if (now !== null) return span(`now: ${now}`)
  return next[0] === undefined ? undefined : span(`next: ${next[0]}`)
}
