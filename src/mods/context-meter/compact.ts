import type { EngineInterface } from 'claude-code'
import { messageOf } from '../../core/errors.ts'
import { printable } from '../../core/text/printable.ts'
import { meter, startAfresh } from './watch.ts'

export const COMPACTING = 'compacting…'

export async function compact($: EngineInterface): Promise<void> {
  if (meter.notice === COMPACTING) return
  tell($, COMPACTING)
  const problem = await attempt($).catch(
    (error: unknown) => `compaction refused: ${messageOf(error).replace(/^.*\$\.session\.compact: /, '')}`,
  )
  if (problem === undefined) return startAfresh($)
  tell($, problem)
  $.ui.toast(printable(problem))
}

async function attempt($: EngineInterface): Promise<string | undefined> {
  // Under the SDK, as in the desktop app, only the command can compact.
  if (!(await $.session.surfaces()).includes('terminal'))
    return void (await $.command.run({ command: 'compact', args: '' }))
  const { skip } = await $.session.compact()
  return skip === undefined ? undefined : `compaction skipped: ${skip}`
}

function tell($: EngineInterface, notice: string): void {
  meter.notice = notice
  $.ui.invalidate('ui.render')
}
