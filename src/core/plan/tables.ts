// A status table gives a phase for each row.

import type { Cell, Table } from './markdown.ts'
import type { Phase } from './phases.ts'
import { type Status, statusIn } from './status.ts'

/** In order of trust, for a table that has several. */
const STATUS_HEADERS = [/^(?:status|state|trạng thái|tình trạng|ステータス|状態)$/i, /^(?:progress|done\??)$/i]
const NAME_HEADERS = [
  /^(?:name|title|task|item|what|deliverable|tên|công việc)$/i,
  /^(?:phase|step|milestone|stage|giai đoạn|フェーズ)$/i,
]
const TOTAL = /^(?:(?:grand |sub-?)?totals?|overall|sum|tổng(?: cộng)?|合計|小計)(?=$|[ :(])(.*)/i

export function tablePhases({ header, rows }: Table): Phase[] {
  const [statusAt] = columnsOf(header, STATUS_HEADERS)
  if (statusAt === undefined) return []
  const nameColumns = [...columnsOf(header, NAME_HEADERS), ...header.keys()].filter((at) => at !== statusAt)
  return rows.flatMap((row) => {
    const stated = row[statusAt]?.text ?? ''
    const names = nameColumns.map((at) => row[at]?.text ?? '')
    const name = names.find((text) => /[^\d\s.#—–-]/.test(text)) ?? names.find(Boolean)
    if (name === undefined || isSummary(row, name, stated)) return []
    return { name, status: statusIn(stated) ?? amountStatus(stated), links: row.flatMap(({ links }) => links) }
  })
}

function columnsOf(header: readonly string[], patterns: readonly RegExp[]): number[] {
  return patterns.map((pattern) => header.findIndex((text) => pattern.test(text))).filter((at) => at >= 0)
}

function isSummary(row: readonly Cell[], name: string, stated: string): boolean {
  const filled = row.filter(({ text }) => text !== '')
  if (stated === '' && filled.every(({ isBold }) => isBold) && (row.length > 2 || row[0]?.text === '')) return true
  return [name, filled[0]?.text ?? ''].some((label) => {
    const rest = TOTAL.exec(label)?.[1]
    // "Total rewrite" with a status of its own is a phase.
    return rest !== undefined && (/^ ?(?:$|[:(]|progress$)/i.test(rest) || statusIn(stated) === undefined)
  })
}

/** Columns named Progress or Done hold these instead of words. */
function amountStatus(text: string): Status | undefined {
  if (/^(?:yes|y|x)$/i.test(text)) return 'done'
  if (/^(?:no|n)$/i.test(text)) return 'todo'
  const [, part, whole = '100'] = /^(\d+(?:\.\d+)?) ?(?:%|\/ ?(\d+)(?![\d/]))/.exec(text) ?? []
  if (part === undefined) return undefined
  return Number(part) === 0 ? 'todo' : Number(part) >= Number(whole) ? 'done' : 'active'
}
