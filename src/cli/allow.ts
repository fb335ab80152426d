import { buildCommand } from '@stricli/core'
import { allow as grant } from '../core/state/allowances.ts'
import { printable } from '../core/text/printable.ts'
import { described } from './help.ts'
import { findState } from './here.ts'

export const allow = buildCommand({
  docs: {
    brief: 'Let one refused command through, once',
    fullDescription: described(
      'Lets the command that was refused with this code run once, within 24 hours. Only you may run it, not the agent.',
      ['allow 1a2b3c4d'],
    ),
  },
  parameters: {
    positional: {
      kind: 'tuple',
      parameters: [{ parse: String, brief: 'The code in the refusal', placeholder: 'CODE' }],
    },
  },
  async func(_flags: object, code: string): Promise<void> {
    const { report, project } = await grant(await findState(), code.trim().toLowerCase())
    const where = project ? ` in ${printable(project)}` : ''
    process.stdout.write(
      `${report}\n\nAllowed once${where}, for the next 24 hours. Tell the agent to run the same command again.\n`,
    )
  },
})
