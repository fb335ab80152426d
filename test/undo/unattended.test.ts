// These commands are only judged, never run.

import { describe, expect, test } from 'vitest'
import { agentIn, UNATTENDED, undo } from '../support/agent.ts'
import { coreIn } from '../support/gate.ts'
import { jackline, project, sharedProject } from '../support/guard.ts'

describe('unattended = save still refuses', () => {
  const scratch = sharedProject({ hasNested: true })

  test.each([
    'git push --force',
    'git push origin :main',
    "ssh host 'rm -rf app'",
    'rm -rf ../Documents',
    'rm notes.txt ../app.db',
    'git worktree remove --force ../review',
    'git -C ../review checkout .',
    'rm -rf "$UNKNOWN"',
    'rm -rf "src/$(node -p 1)"',
    'rm notes.txt; crontab -r',
    'rm notes.txt; echo "unterminated',
    'jackline allow 12345678',
  ])('%j', async (command) => {
    expect(await coreIn(scratch).admit(command)).toEqual({ refusal: expect.stringMatching(/^jackline guard: held/) })
  })

  test('anything in a conversation that started in the home folder', async () => {
    expect((await coreIn({ ...scratch, project: scratch.home }).admit('rm app.db')).refusal).toBeDefined()
  })

  test('what the user declined', async () => {
    expect(
      (await coreIn(scratch, { ask: async () => ({ kind: 'declined' }) }).admit('rm notes.txt')).refusal,
    ).toBeDefined()
  })
})

describe('the option', () => {
  const HOME = '../.claude/agent-guard.toml'
  const PROJECT = '.claude/agent-guard.toml'
  const SAVE = '[guard]\nunattended = "save"\n'

  function answerWith(files) {
    const scratch = project()
    scratch.write(files)
    return jackline(
      scratch,
      ['hook'],
      JSON.stringify({ cwd: scratch.project, tool_input: { command: 'rm notes.txt' } }),
    ).stdout
  }

  test.each([
    ['is off by default', {}, '"deny"'],
    ['is set in the home folder', { [HOME]: SAVE }, 'saved notes.txt'],
    [
      'reads the same with a byte order mark and CRLF',
      { [HOME]: `\ufeff${SAVE.replaceAll('\n', '\r\n')}` },
      'saved notes.txt',
    ],
    ['cannot be loosened by a project', { [PROJECT]: SAVE }, '"deny"'],
    ['can be tightened by one', { [HOME]: SAVE, [PROJECT]: 'guard.unattended = "refuse"' }, '"deny"'],
    [
      "keeps the user's limit against a project's lower one",
      { [HOME]: SAVE, [PROJECT]: 'guard.snapshotLimitMb = 0.000001' },
      'saved notes.txt',
    ],
    ['names a wrong value', { [HOME]: 'guard.unattended = "yes"' }, 'unattended must be \\"refuse\\" or \\"save\\"'],
    [
      'names a wrong key',
      { [HOME]: 'guard.unatended = "save"' },
      'there is no key unatended; the nearest is unattended',
    ],
    ['names a wrong amount', { [HOME]: 'guard.keepDays = -1' }, 'keepDays must be a number above 0'],
    ['names the line of a syntax error', { [HOME]: '[guard]\nunattended = save' }, 'agent-guard.toml, line 2'],
  ])('%s', (_name, files, answer) => {
    expect(answerWith(files)).toContain(answer)
  })
})

test('what a PowerShell command would delete is saved as any other', () => {
  const scratch = project()
  scratch.write(UNATTENDED)
  const before = scratch.read('src/app.ts')
  const { systemMessage } = agentIn(scratch).send('PreToolUse', {
    tool_name: 'PowerShell',
    tool_input: { command: 'ri .\\src -r -fo' },
  })
  expect(systemMessage).toContain('saved src/app.ts')
  scratch.write({ 'src/app.ts': '' })
  undo(scratch, '--yes')
  expect(scratch.read('src/app.ts')).toBe(before)
})
