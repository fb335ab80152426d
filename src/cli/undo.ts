import readline from 'node:readline/promises'
import { buildCommand } from '@stricli/core'
import { undo as runUndo } from '../core/undo/command.ts'
import { toggle } from './flags.ts'
import { workplaceHere } from './here.ts'

interface Flags {
  list: boolean
  to?: string
  yes: boolean
  json: boolean
}

export const undo = buildCommand({
  docs: {
    brief: 'Get back what a shell command destroyed',
    fullDescription:
      "Restores this project's newest recorded loss, or the snapshot named. What it overwrites is saved first.",
    customUsage: ['[ID] [PATH...] [--to DIR] [--yes] [--json]', '--list [--json]'],
  },
  parameters: {
    flags: {
      list: toggle("List this project's snapshots"),
      to: {
        kind: 'parsed',
        parse: String,
        optional: true,
        brief: 'Put the files in this folder instead',
        placeholder: 'DIR',
      },
      yes: toggle('Restore without asking'),
      json: toggle('Print JSON'),
    },
    aliases: { y: 'yes' },
    positional: {
      kind: 'array',
      parameter: { parse: String, brief: "A snapshot's ID, then the paths to restore", placeholder: 'ID' },
    },
  },
  async func(flags: Flags, ...words: string[]): Promise<void> {
    const request = { words, isList: flags.list, to: flags.to, isConfirmed: flags.yes }
    const canAsk = process.stdin.isTTY && process.stdout.isTTY && !flags.json
    const { text, json } = await runUndo(request, await workplaceHere(), async (preview) =>
      canAsk ? confirm(preview) : undefined,
    )
    process.stdout.write(`${flags.json ? JSON.stringify(json) : text}\n`)
  },
})

async function confirm(preview: string): Promise<boolean> {
  process.stdout.write(`${preview}\n`)
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout })
  const answer = await terminal.question('Restore it? [y/N] ')
  terminal.close()
  return /^y(?:es)?$/i.test(answer.trim())
}
