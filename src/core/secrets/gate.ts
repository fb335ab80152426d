// Takes a tool call through the secret guard. The mod and the classic hook differ only in how they ask.

import { type Asking, askConsent } from '../gate/consent.ts'
import { cleaned } from '../guard/report/report.ts'
import { codeOf } from '../state/allowances.ts'
import { type Prepared, prepareWrite } from './edits.ts'
import type { Secrets } from './secrets.ts'
import { type Input, shield } from './shield.ts'
import type { Risk } from './tracking.ts'

export interface ToolCall extends Asking {
  readonly tool: string
  readonly input: Input
}

export async function clear(call: ToolCall, secrets: Secrets): Promise<Omit<Prepared, 'risk'>> {
  const { tool, input } = call
  const shielding = await shield(tool, input, secrets, true)
  if (shielding.refusal) return shielding
  const prepared = await prepareWrite(tool, input, secrets)
  const risk = shielding.risk ?? prepared.risk
  return prepared.refusal || !risk ? prepared : { input: prepared.input, refusal: await hold(risk, call, secrets) }
}

/** Undefined if the user lets it through. */
async function hold(
  { what, advice, safer }: Risk,
  { tool, input, ...asking }: ToolCall,
  secrets: Secrets,
): Promise<string | undefined> {
  const { redactor } = await secrets.keyring()
  const isCommand = typeof input.command === 'string'
  const typed = isCommand ? String(input.command) : `${tool} ${input.file_path ?? input.notebook_path}`
  const command = cleaned(redactor.redact(typed.trim().replace(/\r?\n.*/s, ' …')), 160)
  const report = [
    `jackline shield: held \`${command}\``,
    `It would ${cleaned(what, 400)}.`,
    advice,
    ...(safer ? [`Safer: ${cleaned(safer, 1_000)}`] : []),
  ].join('\n')
  const code = codeOf(typed, secrets.cwd, [what])
  const refusal = await askConsent(
    { report, command, what, rule: 'secrets.git', project: secrets.protection.project, code },
    asking,
  )
  return refusal && redactor.redact(refusal)
}
