// The commands here are only judged.

import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { callsOfPatch } from '../../src/hook/agents/patch.ts'
import { isOnPath } from '../../src/install/programs.ts'
import { hookLine } from '../../src/install/shell-line.ts'
import { COPY, user } from '../install/support.ts'

const reason = (text) => expect.stringContaining(text)

/** For each agent: its events, and its answers. */
const FORMATS = {
  codex: {
    call: (tool_name, tool_input) => ({
      hook_event_name: 'PreToolUse',
      session_id: 's',
      turn_id: 't',
      tool_name,
      tool_input,
    }),
    shell: (command, workdir) => ['Bash', { command, workdir }],
    write: (file, text) => [
      'apply_patch',
      { command: `*** Begin Patch\n*** Add File: ${file}\n+${text}\n*** End Patch` },
    ],
    reads: [['view_image', { path: '.env' }]],
    denial: (text) => ({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: reason(text),
      },
    }),
    other: { hook_event_name: 'SessionStart' },
  },
  gemini: {
    call: (tool_name, tool_input) => ({ hook_event_name: 'BeforeTool', session_id: 's', tool_name, tool_input }),
    shell: (command, dir_path) => ['run_shell_command', { command, dir_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    reads: [
      ['read_file', { file_path: '.env' }],
      ['read_many_files', { include: ['notes.txt', '.env'] }],
      ['grep_search', { pattern: 'api_' }],
    ],
    denial: (text) => ({ decision: 'deny', reason: reason(text) }),
    other: { hook_event_name: 'BeforeModel' },
  },
  cursor: {
    call: (tool_name, tool_input) => ({ hook_event_name: 'preToolUse', conversation_id: 's', tool_name, tool_input }),
    shell: (command, working_directory) => ['Shell', { command, working_directory }],
    write: (file_path, content) => ['Write', { file_path, content }],
    reads: [
      ['Read', { path: '.env' }],
      ['Grep', { pattern: 'API_', file_path: '.env' }],
    ],
    denial: (text) => ({ permission: 'deny', user_message: reason(text), agent_message: reason(text) }),
    other: { hook_event_name: 'afterAgentThought' },
    silence: {},
  },
  copilot: {
    call: (toolName, args) => ({ sessionId: 's', toolName, toolArgs: JSON.stringify(args) }),
    shell: (command, folder) => ['bash', { command: folder ? `cd ${folder} && ${command}` : command }],
    write: (path, file_text) => ['create', { path, file_text }],
    reads: [
      ['view', { path: '.env' }],
      ['grep', { pattern: 'API_', paths: ['.env'], output_mode: 'content' }],
    ],
    denial: (text) => ({ permissionDecision: 'deny', permissionDecisionReason: reason(text) }),
    other: { sessionId: 's', source: 'new' },
  },
}

function talkingTo(agent) {
  const me = user({ claude: null })
  const secret = randomBytes(20).toString('hex')
  me.write({
    '.env': `API_TOKEN=${secret}\n`,
    'docs/draft.txt': 'only copy\n',
    'package.json': '{"scripts": {"test": "node --test"}}',
  })
  const send = (event) => {
    const input = typeof event === 'string' ? event : JSON.stringify({ cwd: me.project, ...event })
    const answer = me.succeed(['hook', '--agent', agent], { input, cwd: '..' })
    return answer === '' ? undefined : JSON.parse(answer)
  }
  return { me, send, secret }
}

describe.each(Object.entries(FORMATS))('%s', (agent, { call, shell, write, reads, denial, other, silence }) => {
  test('a loss is denied in the folder of the call, and nothing else gets a decision', () => {
    const { send } = talkingTo(agent)
    expect(send(call(...shell('rm draft.txt', 'docs')))).toEqual(denial('jackline guard: held `rm draft.txt`'))
    for (const event of [call(...shell('rm draft.txt')), call('web_search', { query: 'rm notes.txt' }), other])
      expect(send(event)).toEqual(silence)
  })

  test('its ways to read a secret are denied', () => {
    const { send } = talkingTo(agent)
    for (const read of reads) expect(send(call(...read)), read[0]).toEqual(denial('jackline shield: blocked'))
  })

  test('an event that cannot be read is denied', () => {
    const { send } = talkingTo(agent)
    for (const event of ['', '{"cut', '{}', call(...shell(5))]) expect(send(event)).toEqual(denial('jackline '))
  })

  test('it may not take its own hooks away', () => {
    const { me, send } = talkingTo(agent)
    const file = /In (\S+):/.exec(me.install('--agent', agent))[1].replace('~', me.home)
    expect(send(call(...write(file, '{}')))).toEqual(denial('decides what the guards do'))
  })
})

test.each([
  `rm ${COPY}/jackline.cjs`,
  `echo x > ${COPY}/builds/new.js`,
  `mv ${COPY} ../elsewhere`,
  'echo {} > .codex/hooks.json',
  'echo x >> ../.codex/config.toml',
  'echo {} > .github/copilot/settings.json',
])('what keeps the guards on is held: %s', (command) => {
  const { me } = talkingTo('codex')
  me.install('--agent', 'codex')
  expect(JSON.parse(me.run(['check', '--json', command]).stdout).rules).toContain('jackline.consent')
})

test("a project's own files with such names are not held", () => {
  const { me } = talkingTo('codex')
  expect(me.run(['check', 'echo x > config.toml; echo {} > docs/hooks.json; mkdir jackline']).status).toBe(0)
})

describe("Codex: a patch's deletion", () => {
  const { call, shell, denial } = FORMATS.codex
  const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')
  const deleting = (file) => patch(`*** Delete File: ${file}`)

  test.each([
    ['apply_patch', { command: patch('*** Add File: notes.txt', '+x', '*** Delete File: notes.txt') }],
    shell(`apply_patch <<'EOF'\n${deleting('notes.txt')}\nEOF`),
    shell(`apply_patch '${deleting('draft.txt')}'`, 'docs'),
    shell(`cd "docs" && apply_patch <<EOF\n${deleting('draft.txt')}\nEOF`),
    shell(['apply_patch', deleting('notes.txt')]),
    shell(['bash', '-lc', `cd docs && applypatch <<EOF\n${deleting('draft.txt')}\nEOF`]),
  ])('is held in %s %j', (tool, input) => {
    expect(talkingTo('codex').send(call(tool, input))).toEqual(denial('Would lose'))
  })

  test('is no loss in a text that is only written down', () => {
    const command = `cat > example.md <<'EOF'\n${deleting('notes.txt')}\nEOF`
    expect(talkingTo('codex').send(call(...shell(command)))).toBeUndefined()
  })
})

test('a secret is hidden in the result of a call that names no file', () => {
  const { send, secret } = talkingTo('copilot')
  const event = { toolName: 'grep', toolArgs: { pattern: 'x', paths: [] }, toolResult: { textResultForLlm: secret } }
  expect(send(event).modifiedResult.textResultForLlm).not.toContain(secret)
})

test('Cursor: the older events, a delete, a secret that cannot be hidden, and one follow-up', () => {
  const { me, send, secret } = talkingTo('cursor')
  const { call, denial } = FORMATS.cursor
  const inWorkspace = { cwd: '', workspace_roots: [me.project] }
  expect(send({ ...inWorkspace, hook_event_name: 'beforeShellExecution', command: 'rm notes.txt' })).toEqual(
    denial('Would lose'),
  )
  expect(send({ ...inWorkspace, hook_event_name: 'beforeReadFile', file_path: me.at('.env') })).toEqual(
    denial('shield'),
  )
  expect(send(call('Delete', { file_path: 'notes.txt' }))).toEqual(denial('Would lose'))
  const after = (event, tool_output) => send({ ...event, hook_event_name: 'postToolUse', tool_output })
  expect(after(call('Shell', { command: 'make' }), JSON.stringify({ exitCode: 0, output: secret }))).toEqual({
    additional_context: reason('rotate'),
  })

  const edit = call('Write', { file_path: 'app.js', content: '1' })
  send(edit)
  me.write({ 'app.js': '1' })
  after(edit, '{"success":true}')
  const stop = { hook_event_name: 'stop', conversation_id: 's', status: 'completed', loop_count: 0 }
  expect(send(stop)).toEqual({ followup_message: reason('jackline done-gate:') })
  expect(send({ ...stop, loop_count: 1 })).toEqual({})
})

describe('a test run counts only if it is known to have passed', () => {
  const codex = (tool_response) => ({ hook_event_name: 'PostToolUse', tool_response })
  const gemini = (llmContent) => ({ hook_event_name: 'AfterTool', tool_response: { llmContent } })
  const copilot = (textResultForLlm) => ({ toolResult: { textResultForLlm } })
  const STOPS = {
    codex: { hook_event_name: 'Stop', session_id: 's' },
    gemini: { hook_event_name: 'AfterAgent', session_id: 's' },
    copilot: { sessionId: 's', stopReason: 'end_turn' },
  }
  test.each([
    ['codex', codex('# pass 2\n# fail 0\n'), undefined],
    ['codex', codex('sh: 1: vitest: Killed\n'), 'could not be read'],
    ['gemini', gemini('Output: fine\nProcess Group PGID: 7'), undefined],
    ['gemini', gemini('Output: oops\nExit Code: 1\nProcess Group PGID: 7'), 'the last test run failed'],
    ['copilot', copilot('fine\n<shellId: 0 completed with exit code 0>'), undefined],
    ['copilot', copilot('oops\n<shellId: 0 completed with exit code 1>'), 'the last test run failed'],
  ])('%s %j', (agent, ending, objection) => {
    const { me, send } = talkingTo(agent)
    const { call, shell, write } = FORMATS[agent]
    for (const event of [call(...write('app.js', '1')), call(...shell('npm test'))]) {
      send(event)
      me.write({ 'app.js': '1\n' })
      send({ ...event, ...ending })
    }
    expect(send(STOPS[agent])?.reason).toEqual(objection && reason(objection))
  })
})

test('a process that takes over a checkpoint is not mistaken for an event of the agent', () => {
  const { me } = talkingTo('copilot')
  const JACKLINE_CHECKPOINT = JSON.stringify({ hook_event_name: 'UserPromptSubmit', cwd: me.project, session_id: 's' })
  expect(me.succeed(['hook', '--agent', 'copilot'], { env: { JACKLINE_CHECKPOINT } })).toBe('')
})

test('a patch is read file by file', () => {
  const patch = `*** Begin Patch\r
*** Delete File: old name.txt\r
*** Update File: a.ts\r
*** Move to: b.ts\r
@@ function a\r
 kept\r
-gone\r
+new\r
*** Delete File: c.ts\r
*** Add File: c.ts\r
+*** Delete File: quoted\r
*** End Patch`
  expect(callsOfPatch(patch)).toEqual([
    { tool: 'Bash', input: { command: "rm -r -- 'old name.txt'" } },
    { tool: 'MultiEdit', input: { file_path: 'a.ts', edits: [{ old_string: 'kept\ngone', new_string: 'kept\nnew' }] } },
    { tool: 'Bash', input: { command: 'mv -- a.ts b.ts' } },
    { tool: 'Write', input: { file_path: 'c.ts', content: '*** Delete File: quoted\n' } },
  ])
})

describe.each([
  [
    'codex',
    {
      '../.codex/hooks.json': '{"hooks": {"Stop": [{"hooks": []}]}}',
      '../.codex/config.toml': '# mine\r\nmodel = "x"',
    },
  ],
  ['gemini', { '../.gemini/settings.json': '{\n\t// mine\n\t"ui": {}\n}' }],
  ['cursor', { '../.cursor/hooks.json': '{"version": 1, "hooks": {"preToolUse": [{"command": "./mine.sh"}]}}' }],
  ['copilot', { '../.copilot/hooks/mine.json': '{"version": 1}' }],
])('for %s', (agent, files) => {
  test('install twice, doctor and uninstall leave the settings as they were', () => {
    const me = user({ claude: null })
    me.write(files)
    const before = listing(me)
    me.install('--agent', agent)
    expect(me.install('--agent', agent)).not.toContain('In ~')
    me.install('--agent', agent, '--scope', 'project')
    expect(me.succeed(['doctor', '--agent', agent])).toMatch(
      /blast-guard refused.*secret-guard kept.*done-gate sent back/s,
    )
    me.uninstall('--agent', agent)
    expect(listing(me)).toEqual(before)
    expect(me.run(['doctor', '--agent', agent]).status).toBe(1)
  })
})

function listing(me) {
  const files = fs
    .readdirSync(me.home, { recursive: true })
    .filter((file) => fs.statSync(`${me.home}/${file}`).isFile())
  return Object.fromEntries(files.map((file) => [file, me.read(`../${file}`)]))
}

test.each([
  ['codex', '../.codex/config.toml', () => '', 'untrusted'],
  ['codex', '../.codex/config.toml', (text) => `[features]\nhooks = false\n${text}`, 'features.hooks is false'],
  ['codex', '../.codex/config.toml', (text) => `${text}[`, 'not valid TOML'],
  ['gemini', '.gemini/settings.json', () => '{"hooksConfig": {"enabled": false}}', 'hooksConfig.enabled is false'],
  ['gemini', '.gemini/settings.json', () => '{"hooksConfig": {"disabled": ["jackline"]}}', '/hooks enable jackline'],
  [
    'gemini',
    '../.gemini/trustedFolders.json',
    (_, me) => JSON.stringify({ [me.home]: 'DO_NOT_TRUST' }),
    'runs no hooks there',
  ],
  ['cursor', '../.cursor/hooks.json', (text) => text.replace('preToolUse', 'preTool'), 'blast-guard did not stop'],
  ['copilot', '.github/copilot/settings.json', () => '{"disableAllHooks": true}', 'disableAllHooks is true'],
])('doctor for %s fails after a change to %s (%#)', (agent, file, change, cause) => {
  const me = user({ claude: null })
  me.install('--agent', agent)
  me.write({ [file]: change(me.read(file), me) })
  const { status, stdout } = me.run(['doctor', '--agent', agent])
  expect([status, stdout.split('Not covered')[0]]).toEqual([1, reason(cause)])
})

test('the line for Windows passes its input on in PowerShell, and fails closed', ({ skip }) => {
  skip(!isOnPath('pwsh'), 'pwsh is not installed')
  const me = user({ claude: null })
  me.install('--agent', 'gemini')
  const input = JSON.stringify({ cwd: me.project, ...FORMATS.gemini.call(...FORMATS.gemini.shell('rm notes.txt')) })
  const start = (node) => {
    const line = hookLine([node, me.at(`${COPY}/jackline.cjs`), 'hook', '--agent', 'gemini'], true, true)
    return spawnSync('pwsh', ['-NoProfile', '-Command', line], { env: me.env, input, encoding: 'utf8' })
  }
  expect(start(process.execPath)).toMatchObject({ status: 0, stdout: reason('jackline guard: held') })
  expect(start(me.at('gone/node')).status).toBe(2)
})
