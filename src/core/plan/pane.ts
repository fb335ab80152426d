// A plan's progress in full, for the pane and for `jackline plan`.

import { bar, fitted, type Line, span } from '../text/line.ts'
import { counted } from '../text/numbers.ts'
import { fractionOf, percentOf } from './band.ts'
import { type Progress, type Tally, tallyOf } from './progress.ts'
import type { Item, Status } from './status.ts'

const LABEL_COLUMNS = 8
const BAR = { fewestCells: 10, mostCells: 30, columnsBeside: 28 }
const TASKS_SHOWN = 8
const MARKS: Record<Status, string> = { done: '✓', active: '▸', todo: '○', dropped: '-' }

export function paneOf(progress: Progress, tasks: readonly Item[], columns: number): Line[] {
  const { file, files, formats, problems } = progress
  const source = [file, ...(files.length > 1 ? [counted(files.length, 'file')] : []), formats.join(', ')]
  return [
    ...(file === null
      ? [[span('No plan was found. The plan option says where to look.')]]
      : planLines(progress, columns)),
    ...taskLines(tasks),
    ...problems.map((problem) => [span(problem, 'warning')]),
    ...(file === null ? [] : [[span(source.filter(Boolean).join(' · '), 'faint')]]),
  ].map((line) => fitted(line, columns))
}

function planLines({ file, files, title, status, phases, steps, now, next }: Progress, columns: number): Line[] {
  const hasNothing = files.length > 0 && phases.total + steps.total === 0
  return [
    [span(title ?? file ?? '', 'strong')],
    ...(status === null ? [] : [labelled('status', span(status))]),
    ...barLines('phases', phases, columns),
    ...barLines('steps', steps, columns),
    ...(hasNothing ? [[span('Nothing to count.')]] : []),
    ...(now === null ? [] : [labelled('now', span(now))]),
    ...next.map((name, at) => labelled(at === 0 ? 'next' : '', span(name))),
  ]
}

function labelled(label: string, ...spans: Line): Line {
  return [span(label.padEnd(LABEL_COLUMNS), 'faint'), ...spans]
}

function barLines(label: string, tally: Tally, columns: number): Line[] {
  if (tally.total === 0) return []
  const cells = Math.max(BAR.fewestCells, Math.min(BAR.mostCells, columns - BAR.columnsBeside))
  const filled = Math.floor((cells * tally.done) / tally.total)
  const numbers = span(` ${fractionOf(tally)} (${percentOf(tally)}%)`)
  return [labelled(label, ...bar(filled / cells, cells, 'good'), numbers)]
}

function taskLines(tasks: readonly Item[]): Line[] {
  if (tasks.length === 0) return []
  // A long list is shown from where the work is.
  const firstOpen = tasks.findIndex(({ status }) => status !== 'done')
  const start = Math.max(0, Math.min(firstOpen, tasks.length - TASKS_SHOWN))
  const shown = tasks.slice(start, start + TASKS_SHOWN)
  return [
    [span(`Claude's tasks ${fractionOf(tallyOf(tasks))}`, 'strong')],
    ...shown.map(({ name, status }) => [span(`  ${MARKS[status]} ${name}`, status === 'done' ? 'faint' : 'plain')]),
    ...(shown.length < tasks.length ? [[span(`  and ${tasks.length - shown.length} more`, 'faint')]] : []),
  ]
}
