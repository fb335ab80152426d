import type { Fate } from '../history/destructive.ts'
import { skippedInWords } from '../history/records.ts'
import { type Cell, type Column, table } from '../history/table.ts'
import { oneLine, paragraph, shownTime } from '../history/wording.ts'
import { bar, fitted, type Line, span, type Tone } from '../text/line.ts'
import { counted, grouped } from '../text/numbers.ts'
import type { ReplayReport, SecretPlace } from './replay.ts'

const BAR_CELLS = 20
const MOST_ROWS = 20
const MOST_PLACES = 3
const SHORT_ID = 8
const FATES: Readonly<Record<Fate, readonly [words: string, tone: Tone]>> = {
  ran: ['ran', 'bad'],
  refused: ['refused', 'good'],
  saved: ['saved first', 'good'],
  unknown: ['no result', 'faint'],
}
const COMMAND_COLUMNS: Column[] = [
  { title: 'When' },
  { title: 'Session', isOptional: true },
  { title: 'Outcome' },
  { title: 'Command', shrinksTo: 36 },
  { title: 'Could lose', shrinksTo: 24, isOptional: true },
]

export function replayLines(report: ReplayReport, room: number, isWhole: boolean): Line[] {
  const { conversations, commands, destructive, untested, secrets, skipped } = report
  const shown = <T>(items: readonly T[], most = MOST_ROWS): readonly T[] => (isWhole ? items : items.slice(0, most))
  const section = (title: string, { length }: readonly unknown[], lines: Line[]): Line[] => {
    const more = length > MOST_ROWS && !isWhole ? `and ${grouped(length - MOST_ROWS)} more: --full lists them` : ''
    return length === 0
      ? []
      : [[], ...paragraph(title, 'strong', room), ...lines, ...(more ? [[span(more, 'faint')]] : [])]
  }
  const when = ({ timestamp, session }: { timestamp: string | null; session: string }): string[] => [
    shownTime(timestamp).slice(0, 16),
    session.slice(0, SHORT_ID),
  ]
  const commandRows = shown(destructive).map((found) => [
    ...when(found),
    [span(...FATES[found.outcome])],
    oneLine(found.command, 100),
    oneLine(found.couldLose, 80),
  ])
  const claimLines = shown(untested).flatMap((found) => [
    fitted(
      [span(`${when(found).join('  ')}  `), span(found.claim && `"${oneLine(found.claim, 100)}"`, 'warning')],
      room,
    ),
    ...paragraph(found.finding, 'faint', room, 2),
  ])
  const secretLines = shown(secrets).flatMap(({ name, places }) => [
    [span(name, 'bad'), span(`  in ${counted(places.length, 'file')}`, 'faint')],
    ...shown(places, MOST_PLACES).flatMap((place) => placeLines(place, room)),
  ])
  return [
    [span(`Replayed ${counted(conversations, 'conversation')} with ${counted(commands, 'command')}.`, 'strong')],
    [],
    ...overview(report, room),
    ...section(
      'Commands that look destructive, by their text alone',
      destructive,
      table(COMMAND_COLUMNS, commandRows, room),
    ),
    ...section('Called done with no passing test', untested, claimLines),
    ...section('Secrets that are in transcripts, and should be rotated', secrets, secretLines),
    [],
    ...paragraph(`${skippedInWords(skipped) ?? ''} Nothing was run or changed.`.trim(), 'faint', room),
  ]
}

function overview(
  { commands, turnsWithChanges, destructive, untested, secrets, conversations }: ReplayReport,
  room: number,
): Line[] {
  const withSecrets = new Set(secrets.flatMap(({ places }) => places.map(({ session }) => session))).size
  const row = (title: string, count: number, part: number, whole: number, words: string): Cell[] => [
    title,
    [span(grouped(count), count > 0 ? 'bad' : 'good')],
    bar(part > 0 ? Math.max(1 / BAR_CELLS, part / whole) : 0, BAR_CELLS, 'bad'),
    [span(words, 'faint')],
  ]
  const columns = [
    { title: '' },
    { title: '', isNumber: true },
    { title: '', isOptional: true },
    { title: '', isOptional: true },
  ]
  const rows = [
    row('Destructive commands', destructive.length, destructive.length, commands, `of ${grouped(commands)}`),
    row(
      'Untested "done"s',
      untested.length,
      untested.length,
      turnsWithChanges,
      `of ${counted(turnsWithChanges, 'turn')} with changes`,
    ),
    row('Secrets to rotate', secrets.length, withSecrets, conversations, `in ${counted(withSecrets, 'conversation')}`),
  ]
  return table(columns, rows, room).slice(1)
}

/** The path is left whole, so that it can be opened. */
function placeLines({ timestamp, source, command, file, line }: SecretPlace, room: number): Line[] {
  const how = [shownTime(timestamp).slice(0, 16), command ? `${source}: ${oneLine(command, 100)}` : source]
  return [
    fitted([span(`  ${how.filter(Boolean).join('  ')}`)], room),
    [span(`    ${file}${line === null ? '' : `:${line}`}`, 'faint')],
  ]
}
