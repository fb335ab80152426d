// The words and signs that say how far something is.

export type Status = 'done' | 'active' | 'todo' | 'dropped'

export interface Item {
  readonly name: string
  readonly status: Status
}

const WORDS: Record<Status, string> = {
  done: 'done, complete, completed, finished, shipped, merged, closed, resolved, delivered, passed, xong, đã xong, hoàn thành, đã hoàn thành, 完了, 完了済み',
  active:
    'in progress, wip, doing, ongoing, active, started, running, in review, reviewing, blocked, đang, đang làm, 進行中',
  todo: 'not started, not done, not complete, not completed, not finished, not yet, not yet started, incomplete, unfinished, todo, to do, pending, planned, backlog, queued, open, chưa, chưa làm, chưa xong, chưa hoàn thành, 未着手, 未完了',
  dropped:
    "cancelled, canceled, dropped, won't do, won't fix, wontfix, skipped, obsolete, abandoned, n/a, hủy, huỷ, đã hủy, bỏ qua, 中止",
}

const SIGNS: Record<Status, string> = {
  done: '✅, ✔, ☑, ✓, [x]',
  active: '🚧, 🔄, ⏳, ▶',
  todo: '⬜, ☐, [ ]',
  dropped: '🚫',
}

/** As likely to begin a name, as in "Open API", as to be a status. */
const EVERYDAY_WORDS = new Set(['open', 'complete', 'running', 'active', 'closed', 'reviewing'])

const LETTER = String.raw`\p{Script=Latin}`

function byTerm(table: Record<Status, string>): [string, Status][] {
  return Object.entries(table).flatMap(([status, terms]) =>
    terms.split(', ').map((term): [string, Status] => [term, status as Status]),
  )
}

/** Longest first, so that "not yet started" is read whole. Japanese has no spaces to end a word. */
function patternOf(table: Record<Status, string>): string {
  const terms = byTerm(table)
    .map(([term]) => term)
    .sort((one, other) => other.length - one.length)
  const spaced = terms.filter((term) => /^\p{Script=Latin}/u.test(term))
  const others = terms.filter((term) => !spaced.includes(term)).map((term) => term.replace(/[[\]]/g, '\\$&'))
  const whole = `(?<!${LETTER})(?:${spaced.join('|').replaceAll(' ', '[ _-]')})(?!${LETTER})`
  return [...(spaced.length > 0 ? [whole] : []), ...others].join('|')
}

const MEANINGS = new Map([...byTerm(WORDS), ...byTerm(SIGNS)])
const SIGN = new RegExp(patternOf(SIGNS), 'u')
const TERM = new RegExp(`${patternOf(WORDS)}|${patternOf(SIGNS)}`, 'u')
const DATE = String.raw`(?:\d+[-/.]\d|\d{4}|v\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d)`
/** What may follow a status without making it the start of a sentence. */
const REMARK = new RegExp(`^(?:[.!\\ufe0f]*$| ?[,;(（]|:? (?:(?:on|in|at|since|as of) )?${DATE})`)

interface Term {
  readonly term: string
  readonly status: Status | undefined
  readonly before: string
  readonly after: string
}

function firstTerm(text: string, pattern: RegExp): Term | undefined {
  const folded = text.trim().toLowerCase().replaceAll('’', "'")
  const match = pattern.exec(folded)
  if (!match) return undefined
  const term = match[0].replace(/[_-]/g, ' ')
  const [before, after] = [folded.slice(0, match.index), folded.slice(match.index + term.length)]
  return { term, status: MEANINGS.get(term), before, after }
}

/** For a place that is known to hold a status. The first word wins. */
export function statusIn(text: string): Status | undefined {
  return firstTerm(text, TERM)?.status
}

export function signIn(text: string): Status | undefined {
  return firstTerm(text, SIGN)?.status
}

export function withoutSigns(text: string): string {
  return text.replace(new RegExp(`(?:${SIGN.source})\\ufe0f? ?`, 'giu'), '').trim()
}

/** For a place that may as well hold a name: the status must stand alone, or with a date or a remark. */
export function bareStatus(text: string): Status | undefined {
  const found = firstTerm(text, TERM)
  return found?.before === '' && REMARK.test(found.after) ? found.status : undefined
}

/** For a remark in brackets, such as "blocked by the review". */
export function remarkedStatus(text: string): Status | undefined {
  const found = firstTerm(text, TERM)
  return found && (!EVERYDAY_WORDS.has(found.term) || REMARK.test(found.after)) ? found.status : undefined
}

export type Counts = Record<Status, number>

export function countsOf(items: readonly Item[]): Counts {
  const counts = { done: 0, active: 0, todo: 0, dropped: 0 }
  for (const { status } of items) counts[status]++
  return counts
}

/** The status of a whole, from its parts. */
export function overallStatus(parts: readonly Item[]): Status | undefined {
  const { done, active, todo, dropped } = countsOf(parts)
  if (done + active + todo === 0) return dropped > 0 ? 'dropped' : undefined
  if (active + todo === 0) return 'done'
  return done + active > 0 ? 'active' : 'todo'
}
