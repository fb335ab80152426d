import colors from 'picocolors'
import { messageOf } from '../core/errors.ts'
import { printable } from '../core/text/printable.ts'
import type { Plan } from '../install/plan.ts'
import { canAsk, confirm } from './confirm.ts'

/** Works out a plan, shows it, asks, and then takes its steps in order. */
export async function carryOut(draw: () => Plan | Promise<Plan>, isConfirmed: boolean): Promise<void> {
  const { heading, steps, closing } = await (async () => draw())().catch((error: unknown) => {
    throw new Error(`${messageOf(error)}. Nothing was changed`)
  })
  const shown = steps.flatMap(({ what }) => (what ? `  - ${printable(what)}` : []))
  if (shown.length > 0) {
    process.stdout.write(`${colors.bold(printable(heading))}\n${shown.join('\n')}\n`)
    if (!isConfirmed && !canAsk()) throw new Error('there is no terminal to ask in, so nothing was changed; add --yes')
    if (!isConfirmed && !(await confirm('Go ahead?'))) {
      process.stdout.write('Nothing was changed.\n')
      process.exitCode = 1
      return
    }
  }
  for (const step of steps) await step.run()
  process.stdout.write(`${closing.map(printable).join('\n')}\n`)
}
