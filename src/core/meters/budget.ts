// Whether a conversation is past what the user allows it to spend.

import type { SettingsOf } from '../policy/options.ts'
import { counted, formatDollars } from '../text/numbers.ts'
import { printable } from '../text/printable.ts'
import { formatPercent, isSameWindow, nameOf } from './limits.ts'
import type { Limit, Reading } from './reading.ts'

export type Budgets = SettingsOf<'budget'>

export interface Overrun {
  readonly fact: string
  /** What going on would mean. */
  readonly offer: string
  grant(): void
}

/** One conversation's. Each time that the user lets it go on, it gets as much again. */
export class Spending {
  agents = 0
  private grantedDollars = 0
  private grantedAgents = 0
  private readonly grantedWindows: Limit[] = []

  overrun({ dollars = 0, limits }: Reading, { maxCostUsd, maxWindowPercent }: Budgets): Overrun | undefined {
    if (maxCostUsd > 0 && dollars >= this.grantedDollars + maxCostUsd) {
      return {
        fact: `this conversation has cost ${formatDollars(dollars)}, and the budget is ${formatDollars(maxCostUsd)} (maxCostUsd)`,
        offer: `for another ${formatDollars(maxCostUsd)}`,
        grant: () => (this.grantedDollars = dollars),
      }
    }
    const isPast = (limit: Limit): boolean =>
      limit.percent >= maxWindowPercent && !this.grantedWindows.some((granted) => isSameWindow(granted, limit))
    const limit = maxWindowPercent > 0 ? limits.find(isPast) : undefined
    return (
      limit && {
        fact: `${formatPercent(limit.percent)} of the ${printable(nameOf(limit))} is used, and the budget is ${maxWindowPercent}% (maxWindowPercent)`,
        offer: 'for the rest of this window',
        grant: () => this.grantedWindows.push(limit),
      }
    )
  }

  overrunByOneMoreAgent({ maxTotalAgents }: Budgets): Overrun | undefined {
    const { agents } = this
    if (maxTotalAgents === 0 || agents + 1 <= this.grantedAgents + maxTotalAgents) return undefined
    return {
      fact: `this conversation has started ${counted(agents, 'subagent')}, and the budget is ${maxTotalAgents} (maxTotalAgents)`,
      offer: `with up to ${maxTotalAgents} more`,
      grant: () => (this.grantedAgents = agents),
    }
  }
}

export function questionOn({ fact, offer }: Overrun): string {
  return `A budget is spent: ${fact}.\nGo on ${offer}?`
}

export function refusalOf({ fact }: Overrun, wasAsked: boolean): string {
  const why = wasAsked ? 'The user chose not to go on.' : 'Nobody could be asked whether to go on.'
  return `jackline budget: stopped, because ${fact}. ${why}`
}
