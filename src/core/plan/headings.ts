// The headings that are phases.

import type { Phase } from './phases.ts'
import { bareStatus, type Item, overallStatus, remarkedStatus, type Status, signIn, withoutSigns } from './status.ts'

/** A heading with all that is below it, up to the next of the same or a higher level. */
export interface Section {
  readonly level: number
  readonly heading: string
  readonly steps: Item[]
  readonly links: string[]
  /** From a status line of its own. */
  status?: Status | undefined
}

const NAMED =
  /^[^\p{L}\d]*(?:\d+[.)] ?)?(?:phase|step|stage|milestone|sprint|part|task|giai đoạn|bước|フェーズ) ?(?:[\d０-９]|[IVX]+(?!\p{L}))/iu
const BRACKETED_TAIL = /[([（【]([^()[\]（）【】]*)[)\]）】]$/
const SEPARATOR = / [-–—|]+ |[:：]/

export function headingPhases(sections: readonly Section[]): Phase[] {
  const found = sections.flatMap(({ level, heading, steps, links, status }) => {
    const name = withoutSigns(heading)
    if (level === 1 || /^status\b/i.test(name)) return []
    const isNamed = NAMED.test(name)
    const stated = signIn(heading) ?? tailStatus(heading, isNamed)
    if (!isNamed && !stated) return []
    return { isNamed, phase: { name, links, status: stated ?? overallStatus(steps) ?? status } }
  })
  // One ordinary heading with a tick is a list of finished things, not a plan of one phase.
  return found.length === 1 && !found[0]?.isNamed ? [] : found.map(({ phase }) => phase)
}

function tailStatus(heading: string, isNamed: boolean): Status | undefined {
  const bracketed = BRACKETED_TAIL.exec(heading)?.[1] ?? ''
  const tails = heading.split(SEPARATOR).slice(isNamed ? 1 : -1)
  return (
    (isNamed ? remarkedStatus(bracketed) : bareStatus(bracketed)) ??
    (SEPARATOR.test(heading) ? tails.map(bareStatus).findLast(Boolean) : undefined)
  )
}
