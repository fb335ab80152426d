// Takes a tool call through the secret guard. The mod and the classic hook differ only in how they ask.

import type { Reply } from '../gate/gate.ts'
import { refusal } from '../guard/report/refusal.ts'
import { cleaned } from '../guard/report/report.ts'
import { codeOf, offer, useAllowance } from '../state/allowances.ts'
import { type Answer, writeLog } from '../state/log.ts'
import type { State } from '../state/state.ts'
import { type Prepared, prepareWrite } from './edits.ts'
import type { Secrets } from './secrets.ts'
import { type Input, shield } from './shield.ts'
import type { Risk } from './tracking.ts'

export interface ToolCall {
  readonly tool: string
  readonly input: Input
  readonly state: () => Promise<State>
  /** Undefined where there is no dialog. */
  readonly ask: ((question: string) => Promise<Reply>) | undefined
}

export async function clear(call: ToolCall, secrets: Secrets): Promise<Omit<Prepared, 'risk'>> {
  const { tool, input } = call
  const shielding = await shield(tool, input, secrets, true)
  if (shielding.refusal || secrets.protection.settings.mode === 'command') return shielding
  const prepared = await prepareWrite(tool, input, secrets)
  const risk = shielding.risk ?? prepared.risk
  return prepared.refusal || !risk ? prepared : { input: prepared.input, refusal: await hold(risk, call, secrets) }
}

/** Undefined if the user lets it through. */
async function hold(
  { what, advice, safer }: Risk,
  { tool, input, ask, ...call }: ToolCall,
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
  const { project } = secrets.protection
  const state = await call.state().catch(() => undefined)
  const log = async (answer: Answer, offered?: string): Promise<void> => {
    if (state)
      await writeLog(state, { project, event: 'hold', answer, command, what, rules: ['secrets.git'], code: offered })
  }

  if (state && (await useAllowance(state, code).catch(() => false))) return void (await log('allowed'))
  const reply = (await ask?.(`${report}\nGo ahead?`)) ?? { kind: 'nobody' }
  if (reply.kind === 'approved') return void (await log('approved'))
  if (reply.kind !== 'nobody') {
    await log('declined')
    return refusal(report, 'declined') + (reply.kind === 'wrote' ? `\nThey wrote: ${redactor.redact(reply.text)}` : '')
  }
  const offered =
    state &&
    (await offer(state, code, { project, command, report }).then(
      () => code,
      () => undefined,
    ))
  await log('refused', offered)
  return refusal(report, 'unasked', offered)
}
