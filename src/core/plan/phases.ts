// Which of a plan's tables, headings and linked files are its phases.

import type { Item, Status } from './status.ts'

export interface Phase {
  readonly name: string
  /** Undefined when the file itself does not say. */
  readonly status: Status | undefined
  readonly links: readonly string[]
}

export interface Candidates {
  readonly format: 'status table' | 'headings' | 'linked files'
  readonly phases: readonly Phase[]
}

/** The first source that knows any status wins. With none there are no phases, rather than 0 of N. */
export function choosePhases(
  sources: readonly Candidates[],
  statusBehind: (link: string) => Status | undefined,
): { format?: Candidates['format']; phases: Item[] } {
  for (const { format, phases } of sources) {
    const statuses = phases.map(({ status, links }) => status ?? links.map(statusBehind).find(Boolean))
    if (statuses.some(Boolean))
      return { format, phases: phases.map(({ name }, at) => ({ name, status: statuses[at] ?? 'todo' })) }
  }
  return { phases: [] }
}
