import type { EngineInterface } from 'claude-code'
import type { Reply } from '../core/gate/consent.ts'

const CANCEL = 'Cancel'

/** Cancel comes first, so that a stray Enter is harmless. */
export async function ask($: EngineInterface, question: string, header: string, yes: string): Promise<Reply> {
  try {
    const answer = await $.ui.ask(question, { header, options: [CANCEL, yes] })
    return answer === yes
      ? { kind: 'approved' }
      : answer === CANCEL
        ? { kind: 'declined' }
        : { kind: 'wrote', text: answer }
  } catch (error) {
    // Escape also ends the dialog with an error, and is an answer.
    const { value: mode } = await $.state.get({ plugin: 'engine', key: 'mode' })
    return { kind: /no tool named/.test(String(error)) || mode === 'dontAsk' ? 'nobody' : 'declined' }
  }
}
