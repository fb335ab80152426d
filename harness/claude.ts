import path from 'node:path'
import type { Model, Script } from './model.ts'
import { REPO, type Scratch } from './scratch.ts'

export const CLAUDE = path.join(REPO, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe')

const DUMMY_KEY = 'dummy-key'

export interface Session extends Script {
  scratch: Scratch
  plugins?: readonly string[]
  /** The options of the first mod. */
  options?: Record<string, unknown>
  /** A classic hook, as a program and its arguments. */
  hook?: readonly string[]
  /** The hook is called only before shell commands, as other guards are. */
  isHookNarrow?: boolean
  env?: Record<string, string>
}

/** The whole environment that Claude Code gets. Nothing of the caller's is inherited but the PATH. */
export function claudeEnv(scratch: Scratch, model?: Model): Record<string, string> {
  return {
    ...scratch.env,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    // With no model to talk to, a closed loopback port.
    ANTHROPIC_BASE_URL: model?.url ?? 'http://127.0.0.1:9',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  }
}

/** Answers the first-run questions, and returns the arguments that start the session. */
export function prepareSession({ scratch, plugins = [], options, hook, isHookNarrow }: Session): string[] {
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY], rejected: [] },
    projects: { [scratch.project]: { hasTrustDialogAccepted: true } },
  }
  scratch.write({ '../.claude.json': JSON.stringify(answers) })
  const [command, ...args] = hook ?? []
  const hooks = [{ type: 'command', command, args }]
  const isForSecrets = hook?.at(-1) !== 'guard'
  const matcher = isForSecrets ? '*' : 'Bash|Monitor|Write|Edit|NotebookEdit|mcp__.*'
  const after = [{ matcher, hooks: hooks.map((one) => ({ ...one, async: !isForSecrets })) }]
  const settings = {
    hooks: isHookNarrow
      ? { PreToolUse: [{ matcher: 'Bash', hooks }] }
      : hook && {
          PreToolUse: [{ matcher, hooks }],
          PostToolUse: after,
          PostToolUseFailure: after,
          UserPromptSubmit: [{ hooks }],
          Stop: [{ hooks }],
        },
    pluginConfigs: options && { [path.basename(plugins[0] ?? '')]: { options } },
  }
  return [
    ...['--permission-mode', 'manual', '--allowedTools', 'Bash,Monitor,Agent,Read,Edit,Write'],
    ...plugins.flatMap((folder) => ['--plugin-dir', folder]),
    ...['--settings', JSON.stringify(settings)],
  ]
}
