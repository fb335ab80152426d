// These helpers really run commands, which name only relative paths in a scratch project.

import { randomUUID } from 'node:crypto'
import { onTestFinished } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { agentIn, shell } from './agent.ts'

/** Keeps the tests passing. */
export const EDIT = "sed -i 's/a + b/b + a/' src/add.js"
export const BREAK = "sed -i 's/a + b/a - b/' src/add.js"

export function testedProject(files = {}, { isRepository = true } = {}) {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  const head = "const { test } = require('node:test')\nconst { equal } = require('node:assert')\n"
  scratch.write({
    'package.json': '{"scripts":{"test":"node --test"}}\n',
    '../.npmrc': 'update-notifier=false\n',
    'README.md': '# sums\n',
    'src/add.js': 'exports.add = (a, b) => a + b\n',
    'test/add.test.js': `${head}test('adds', () => equal(require('../src/add.js').add(1, 2), 3))\n`,
    'test/other.test.js': `${head}test('reports 1 failed upload', () => {})\n`,
    ...files,
  })
  if (isRepository)
    for (const args of [
      ['init', '-b', 'main'],
      ['add', '-A'],
      ['commit', '-m', 'initial'],
    ])
      scratch.git(...args)
  return scratch
}

/** Plays Claude Code's part towards the hook, with each command's real output. */
export function workerIn(scratch, options = {}) {
  const { send, prompt, write } = agentIn(scratch, options)
  prompt()
  return {
    send,
    prompt,
    write,
    run(command, printed = undefined) {
      const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() }
      const { hookSpecificOutput } = send('PreToolUse', call)
      if (hookSpecificOutput?.permissionDecision) throw new Error(hookSpecificOutput.permissionDecisionReason)
      const { status, stdout, stderr } =
        printed === undefined ? shell(scratch, command) : { status: 0, stdout: printed, stderr: '' }
      return status === 0
        ? send('PostToolUse', { ...call, tool_response: { stdout, stderr, interrupted: false } })
        : send('PostToolUseFailure', { ...call, error: `Exit code ${status}\n${stdout}${stderr}` })
    },
    stop: (message = 'Done.', fields = {}) =>
      send('Stop', { last_assistant_message: message, stop_hook_active: false, ...fields }).reason,
  }
}
