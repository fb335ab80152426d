import path from 'node:path'
import { expect, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { BLAST_GUARD } from '../../harness/scratch.ts'
import { project } from '../support/guard.ts'

const POLICY = '.claude/agent-guard.toml'

test.each([
  [undefined, true, 4],
  [{ maxAgents: 2 }, false, 2],
])(
  'with the options %j, six subagents in one message (background: %s) start only %i',
  async (options, run_in_background, started) => {
    const names = [...'abcdef'].map((letter) => `HELPER_${letter}`)
    const spawns = names.map((prompt) => ({
      tool: 'Agent',
      input: { description: 'helper', subagent_type: 'general-purpose', prompt, run_in_background },
    }))
    const subagents = Object.fromEntries(names.map((name) => [name, [bash(`echo ${name} >> started.log; sleep 2`)]]))
    const scratch = project()
    const { results } = await runHeadless({ scratch, plugins: [BLAST_GUARD], options, replies: [spawns], subagents })
    expect(results.filter(({ text }) => text.includes('jackline guard: refused another subagent'))).toHaveLength(
      6 - started,
    )
    expect(scratch.read('started.log').trim().split('\n')).toHaveLength(started)
  },
)

test('the mod follows a policy as the user changes it, and holds the agent that would', async () => {
  const scratch = project()
  const after = (text, reply) => async () => {
    scratch.write({ [POLICY]: text })
    return reply
  }
  const replies = [
    bash('echo one'),
    after(
      '[[patterns]]\nid = "quiet"\nmatcher = { type = "regex", pattern = "^echo" }\nmessage = "Say nothing."',
      bash('echo two'),
    ),
    after('[guard', bash('true')),
    after('', bash('echo four')),
    { tool: 'Write', input: { file_path: path.join(scratch.project, '../.claude/agent-guard.toml'), content: '' } },
    { tool: 'Read', input: { file_path: path.join(scratch.root, 'tmp/outside') } },
  ]
  const { results } = await runHeadless({
    scratch,
    plugins: [BLAST_GUARD],
    replies,
    env: { AGENT_ALLOWED_PATHS: scratch.home },
  })
  expect(results.map(({ text }) => text)).toEqual(
    [
      'one',
      'Say nothing.',
      'agent-guard.toml, line 1',
      'four',
      'decides what the guards do',
      'AGENT_ALLOWED_PATHS',
    ].map((text) => expect.stringContaining(text)),
  )
})

test('the mod reads a package script, and refuses a heredoc that would write a control character', async () => {
  const scratch = project()
  scratch.write({ 'package.json': '{"scripts":{"fresh":"rm notes.txt"}}' })
  const replies = [bash('npm run fresh'), bash(`python3 - <<'END'\nopen('new.txt', 'w').write('\\1')\nEND`)]
  const { results } = await runHeadless({ scratch, plugins: [BLAST_GUARD], replies })
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining('notes.txt'),
    expect.stringContaining('control character'),
  ])
  expect([scratch.read('notes.txt'), scratch.read('new.txt')]).toEqual([expect.any(String), undefined])
})
