import { once } from 'node:events'
import { buildCommand } from '@stricli/core'
import { asBytes } from '../core/secrets/find/spellings.ts'
import { problemsOf } from '../core/secrets/overview.ts'
import { protectionAt, secretsAt } from '../core/secrets/secrets.ts'
import { RedactingStream } from '../core/secrets/stream.ts'
import { described } from './help.ts'
import { inspectHere } from './here.ts'

const PAUSE_MS = 30

export const redact = buildCommand({
  docs: {
    brief: 'Copy stdin to stdout with secrets hidden',
    fullDescription: described(
      'Copies stdin to stdout with secrets hidden, using the env files found from the working folder.',
      ['npm test 2>&1 | jackline redact', 'redact < server.log > shareable.log'],
    ),
  },
  parameters: {},
  async func(): Promise<void> {
    const inspection = await inspectHere()
    const { protection, problem } = await protectionAt(inspection, {})
    if (problem) throw new Error(problem)
    const keyring = await secretsAt(inspection, protection).keyring()
    for (const line of problemsOf(keyring)) process.stderr.write(`jackline: ${line}\n`)

    // One letter a byte, so that whatever is no secret comes out as it went in.
    const stream = new RedactingStream(keyring.redactor, asBytes)
    const pass = (text: string): boolean => process.stdout.write(text, 'latin1')
    const pause = setTimeout(() => pass(stream.flushLines()), PAUSE_MS)
    for await (const piece of process.stdin.setEncoding('latin1')) {
      if (!pass(stream.write(piece))) await once(process.stdout, 'drain')
      pause.refresh()
    }
    clearTimeout(pause)
    pass(stream.end())
  },
})
