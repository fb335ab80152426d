// `jackline statusline`. It reads its input alone, and never the transcript.

import { statusLineOf } from '../core/meters/status-line.ts'
import { fieldsOf } from '../core/tools.ts'
import { readPrices } from '../core/usage/own-prices.ts'
import { Prices } from '../core/usage/prices.ts'
import { inspectFrom } from '../node/inspect.ts'
import { nodeHost } from '../node/node-host.ts'
import { painted } from '../node/paint.ts'
import { parseObject } from './event.ts'

const USUAL_COLUMNS = 100
/** Claude Code draws the line with this much around it. */
const MARGIN_COLUMNS = 4
const LIMIT_MS = 1_000

export async function statusLine(text: string, env: NodeJS.ProcessEnv): Promise<string> {
  try {
    const input = parseObject(text.trimStart(), 'the input')
    const project = String(fieldsOf(input.workspace).project_dir ?? input.cwd)
    // A broken policy file is the guards' to report.
    const prices = (): Promise<Prices> =>
      inspectFrom([project, '/'], project, nodeHost(env), LIMIT_MS)
        .then(readPrices)
        .catch(() => new Prices())
    const columns = Math.max(1, (Number(env.COLUMNS) > 0 ? Number(env.COLUMNS) : USUAL_COLUMNS) - MARGIN_COLUMNS)
    return `${painted(await statusLineOf(input, prices, Date.now(), columns), !env.NO_COLOR)}\n`
  } catch {
    return 'jackline: the status line input is not a JSON object\n'
  }
}
