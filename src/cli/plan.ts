import path from 'node:path'
import { buildCommand } from '@stricli/core'
import colors from 'picocolors'
import { fromNative } from '../core/paths.ts'
import { currentProgress, planSettings } from '../core/plan/current.ts'
import { PlanFiles } from '../core/plan/files.ts'
import type { Tone } from '../core/plan/line.ts'
import { paneOf } from '../core/plan/pane.ts'
import { type Progress, readProgress } from '../core/plan/progress.ts'
import { printable } from '../core/text/printable.ts'
import { nodeHost, PLATFORM } from '../node/node-host.ts'
import { toggle } from './flags.ts'
import { inspectHere } from './here.ts'

const PAINTS: Record<Tone, (text: string) => string> = {
  plain: String,
  strong: colors.bold,
  faint: colors.dim,
  good: colors.green,
  warning: colors.yellow,
}

export const plan = buildCommand({
  docs: { brief: "Show how far the project's plan is" },
  parameters: {
    flags: { json: toggle('Print JSON') },
    positional: {
      kind: 'tuple',
      parameters: [{ parse: String, brief: 'The plan, if not the usual one', placeholder: 'FILE', optional: true }],
    },
  },
  async func({ json }: { json: boolean }, file?: string): Promise<void> {
    const progress = await (file === undefined ? progressHere() : progressOf(file))
    const [problem] = progress.problems
    if (problem !== undefined && progress.files.length === 0) throw new Error(problem)
    const lines = json
      ? [jsonOf(progress)]
      : paneOf(progress, [], process.stdout.columns || Number.POSITIVE_INFINITY).map((line) =>
          line.map(({ text, tone }) => PAINTS[tone](text)).join(''),
        )
    process.stdout.write(`${lines.join('\n')}\n`)
  },
})

/** JSON leaves some control characters as they are, and a terminal would obey them. */
function jsonOf(progress: Progress): string {
  return JSON.stringify(progress).replace(/[^ -~]/g, (letter) => printable(letter).replace('\\x', '\\u00'))
}

async function progressHere(): Promise<Progress> {
  const inspection = await inspectHere()
  return currentProgress(await planSettings({}, inspection), inspection, new PlanFiles(inspection.host))
}

async function progressOf(file: string): Promise<Progress> {
  const absolute = (name: string): string => fromNative(path.resolve(name), PLATFORM)
  const progress = await readProgress(absolute(file), absolute('.'), new PlanFiles(nodeHost()))
  if (!progress) throw new Error(`there is no file ${file}`)
  return progress
}
