// A conversation's shell commands, with what each asks of git and of `meta`.

import type { Commands } from '../history/commands.ts'
import { type Call, type Conversation, callsOf } from '../history/events.ts'
import { gitOptions } from '../shell/git-options.ts'
import { Options } from '../shell/options.ts'

export interface ShellCall {
  readonly call: Call
  /** From 1, among the shell commands. */
  readonly rank: number
  readonly isGit: boolean
  readonly isMetaGit: boolean
  readonly discovers: boolean
  readonly checksStatus: boolean
  readonly commits: boolean
}

const META_SYNTAX = { valued: '-c -t --config --tag --include --exclude --depth', stopsAtOperand: true }

export async function shellCallsOf(conversation: Conversation, commands: Commands): Promise<ShellCall[]> {
  const all: ShellCall[] = []
  for (const call of callsOf(conversation)) {
    if (call.command === undefined) continue
    const programs = await commands.programsOf(call)
    const argsOf = (name: string): (readonly string[])[] =>
      programs.filter(({ program }) => program === name).map(({ args }) => args)
    const meta = argsOf('meta').map((args) => new Options(args, META_SYNTAX).operands)
    const metaGit = meta.filter(([tool]) => tool === 'git').map((words) => gitOptions(words.slice(1)).operands[0])
    const git = [...metaGit, ...argsOf('git').map((args) => gitOptions(args).operands[0])]
    all.push({
      call,
      rank: all.length + 1,
      isGit: git.length > 0,
      isMetaGit: metaGit.length > 0,
      discovers: meta.some(([tool, action]) => tool === 'context' || (tool === 'project' && action === 'list')),
      checksStatus: metaGit.includes('status') || metaGit.includes('diff'),
      commits: git.includes('commit'),
    })
  }
  return all
}
