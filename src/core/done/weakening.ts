import { counted } from '../text/numbers.ts'
import type { Run } from './ledger.ts'
import type { Counts } from './results/summaries.ts'

/** How the passing run asks less than the failing one before it did. Undefined if it does not. */
export function weakeningOf(failure: Run, pass: Run): string | undefined {
  if (failure.suite === pass.suite && failure.counts && pass.counts) {
    const skipped = pass.counts.skipped - failure.counts.skipped
    const lost = totalOf(failure.counts) - totalOf(pass.counts)
    // Totals also move when a broken file loads again, so they count only if no more tests pass than before.
    const hasGainedPasses = pass.counts.passed > failure.counts.passed
    if (skipped > 0 && !hasGainedPasses) return `${counted(skipped, 'more test')} skipped`
    if (lost > 0 && !hasGainedPasses) return `${counted(lost, 'test')} deleted, or left out by a focused test`
  }
  if (!failure.census || !pass.census) return undefined
  const marks = pass.census.marks - failure.census.marks
  const deleted = failure.census.tests - pass.census.tests
  if (marks > 0) return `${counted(marks, 'more test')} skipped or focused`
  return deleted > 0 ? `${counted(deleted, 'test')} deleted` : undefined
}

function totalOf({ passed, failed, skipped }: Counts): number {
  return passed + failed + skipped
}
