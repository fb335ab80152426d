import fs from 'node:fs'
import { buildCommand } from '@stricli/core'
import { statusLine } from '../hook/status-line.ts'
import { described } from './help.ts'

export const statusline = buildCommand({
  docs: {
    brief: 'Print the meters as a classic status line',
    fullDescription: described(
      'Reads what Claude Code gives a status line on stdin, and prints the context, plan limits, cost and cache in one line.',
      ['statusline < input.json', 'NO_COLOR=1 COLUMNS=60 jackline statusline < input.json'],
    ),
  },
  parameters: {},
  async func(): Promise<void> {
    process.stdout.write(await statusLine(fs.readFileSync(0, 'utf8'), process.env))
  },
})
