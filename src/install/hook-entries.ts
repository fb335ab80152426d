// The hooks that each agent gets. All name Node and the launcher by their full paths. The one before a tool call
// fails closed; the others do not, so that a broken install still lets the user talk to the agent.

import fs from 'node:fs'
import { child, fromNative } from '../core/paths.ts'
import type { Agent } from '../core/policy/locations.ts'
import { commandLine } from '../core/shell/quote.ts'
import { PLATFORM } from '../node/node-host.ts'
import { FOR_ARGUMENTS, FOR_FAILURES, FOR_MODS, isAtLeast } from './claude.ts'
import { FAIL_CLOSED } from './copy.ts'
import type { Machine, Scope } from './machine.ts'
import { hookLine } from './shell-line.ts'

/** Longer than the guard's own deadlines, so that it is the guard that answers. */
const TIMEOUT_SECONDS = 120
const CLAUDE_TOOLS = 'Bash|Monitor|PowerShell|Read|Grep|Write|Edit|MultiEdit|NotebookEdit|mcp__.*'
/** Copilot runs a project's hooks for Claude Code too, without their arguments, and would refuse every call. It prefers these. */
const NOT_FOR_COPILOT = { bash: 'exit 0', powershell: 'exit 0' }

/** The first of each is the event before a tool call. */
export const EVENTS: Readonly<Record<Agent, readonly [string, ...string[]]>> = {
  claude: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'UserPromptSubmit', 'Stop'],
  codex: ['PreToolUse', 'PostToolUse', 'UserPromptSubmit', 'Stop'],
  gemini: ['BeforeTool', 'AfterTool', 'BeforeAgent', 'AfterAgent'],
  cursor: ['preToolUse', 'postToolUse', 'postToolUseFailure', 'beforeSubmitPrompt', 'stop'],
  copilot: ['preToolUse', 'postToolUse', 'postToolUseFailure', 'userPromptSubmitted', 'agentStop'],
}

/** Their hook files name the version of their format. */
export const VERSIONED: readonly Agent[] = ['cursor', 'copilot']
/** The others ignore the whole of a file that has a comment. */
export const READS_COMMENTS: readonly Agent[] = ['gemini', 'cursor']

/** Homebrew removes a version's own folder at each upgrade, and keeps a link that follows. */
function nodePath(): string {
  const followed = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
  return fromNative(fs.existsSync(followed) ? followed : process.execPath, PLATFORM)
}

/** By event. `claudeVersion` is undefined when it is not known. */
export function hookEntries(
  agent: Agent,
  scope: Scope,
  machine: Machine,
  claudeVersion?: string,
): Record<string, object> {
  const words = [nodePath(), machine.launcher, 'hook', ...(agent === 'claude' ? [] : ['--agent', agent])]
  const entryOf = (isGate: boolean): object => {
    const command = hookLine(words, isGate, PLATFORM === 'windows')
    const onFailure = isGate ? 'block' : undefined
    switch (agent) {
      case 'claude': {
        const start = claudeStart(words, isGate, machine.root, claudeVersion)
        const hook = {
          type: 'command',
          ...start,
          timeout: TIMEOUT_SECONDS,
          onFailure,
          ...(scope === 'project' && NOT_FOR_COPILOT),
        }
        return { matcher: isGate ? CLAUDE_TOOLS : undefined, hooks: [hook] }
      }
      case 'codex':
        return { hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS, onFailure }] }
      case 'gemini':
        return { hooks: [{ name: 'jackline', type: 'command', command, timeout: TIMEOUT_SECONDS * 1000 }] }
      case 'cursor':
        return { command, timeout: TIMEOUT_SECONDS }
      case 'copilot':
        return { type: 'command', exec: words[0], args: words.slice(1), timeoutSec: TIMEOUT_SECONDS }
    }
  }
  const isTooOld = claudeVersion !== undefined && !isAtLeast(claudeVersion, FOR_FAILURES)
  const events = EVENTS[agent].filter((event) => !(isTooOld && event === 'PostToolUseFailure'))
  return Object.fromEntries(events.map((event, at) => [event, entryOf(at === 0)]))
}

export function statusLineEntry({ launcher }: Machine): object {
  return { type: 'command', command: commandLine([nodePath(), launcher, 'statusline']) }
}

function claudeStart(words: string[], isGate: boolean, root: string, version: string | undefined): object {
  // Such a version runs its hooks in Git Bash on Windows.
  if (version && !isAtLeast(version, FOR_ARGUMENTS)) return { command: hookLine(words, isGate, false) }
  const needsScript = isGate && PLATFORM !== 'windows' && !(version && isAtLeast(version, FOR_MODS))
  const [command, ...args] = needsScript ? [child(root, FAIL_CLOSED), ...words] : words
  return { command, args }
}
