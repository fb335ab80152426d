import { bar, fitted, span } from '../../core/text/line.ts'
import { formatBytes } from '../../core/text/numbers.ts'
import { painted } from '../paint.ts'

const QUIET_MS = 300
const REDRAW_MS = 80
const CELLS = 24
const CLEAR_LINE = '\r\x1b[K'

/** A bar on stderr, if that is a terminal and the work takes long enough to be noticed. */
export class Progress {
  private nextMs = Date.now() + QUIET_MS
  private isShown = false

  show(bytes: number, allBytes: number): void {
    if (Date.now() < this.nextMs) return
    this.nextMs = Date.now() + REDRAW_MS
    if (!process.stderr.isTTY) return
    const amount = span(` ${formatBytes(bytes)} of ${formatBytes(allBytes)}`)
    const line = [span('Reading '), ...bar(bytes / allBytes, CELLS, 'good'), amount]
    process.stderr.write(CLEAR_LINE + painted(fitted(line, (process.stderr.columns || 80) - 1)))
    this.isShown = true
  }

  clear(): void {
    if (this.isShown) process.stderr.write(CLEAR_LINE)
    this.isShown = false
  }
}
