import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, test } from 'vitest'
import { JACKLINE } from '../../harness/scratch.ts'
import { drawn, residue } from '../../harness/secrets.ts'
import { jackline, project } from '../support/guard.ts'
import { ENV_FILE, TOKEN } from '../support/secrets.ts'

function withEnv(files = {}) {
  const scratch = project()
  scratch.write({ '.env': ENV_FILE, ...files })
  return scratch
}

const read = (file_path) => JSON.stringify({ tool_name: 'Read', tool_input: { file_path } })
const run = (command) => JSON.stringify({ tool_name: 'Bash', tool_input: { command } })
const codes = (scratch, events, env) => events.map((event) => jackline(scratch, ['shield'], event, env).status)

describe('jackline shield', () => {
  test('refuses with exit 2 and the reason, and passes in silence', () => {
    const scratch = withEnv()
    expect(jackline(scratch, ['shield'], run('cat .env'))).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^jackline shield: blocked `cat .env`.*\nSafer: cut -d= -f1 .env\n/),
    })
    expect(jackline(scratch, ['shield'], read('src/app.py'))).toMatchObject({ status: 0, stdout: '', stderr: '' })
  })

  test('judges a missing file by its name, however a Windows path is escaped', () => {
    const events = ['C:\\Users\\dev\\project\\.env', 'C:\\\\Users\\\\dev\\\\.aws\\\\credentials', 'gone/.env'].map(read)
    expect(codes(project(), events)).toEqual([2, 2, 2])
  })

  test.each([
    '',
    '{"tool_name":"Read"',
    '[]',
    '{"tool_name":"Read","tool_input":{}}',
    '{"tool_name":"Bash","tool_input":{"command":7}}',
  ])('fails closed on %j', (event) => {
    expect(jackline(project(), ['shield'], event)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('could not be checked'),
    })
  })

  test('a patterns file replaces the built-in names, and an allowlist excuses one path', () => {
    const scratch = withEnv({
      '../patterns': '\ufeff# ours\r\nvault/.*\\.txt$\r\n',
      '../allowed': '\\.env\\.test$\n',
      '.env.test': ENV_FILE,
    })
    const patterns = { SECRET_SHIELD_PATTERNS_FILE: `${scratch.home}/patterns` }
    expect(codes(scratch, [read('vault/a.txt'), run('head vault/a.txt'), read('.env')], patterns)).toEqual([2, 2, 0])
    const allowed = { SECRET_SHIELD_ALLOWLIST_FILE: `${scratch.home}/allowed` }
    expect(codes(scratch, [read('.env.test'), run('cat .env.test'), run('cat .env .env.test')], allowed)).toEqual([
      0, 0, 2,
    ])
  })

  test('a bad pattern is named, and nothing passes', () => {
    const scratch = withEnv({ '.claude/secret-shield.patterns': '# ours\n(open\n' })
    expect(jackline(scratch, ['shield'], read('README.md')).stderr).toContain('.claude/secret-shield.patterns, line 2,')
  })

  test.each([
    ['.claude/secret-shield.allowlist', '\\.env$'],
    ['.claude/agent-guard.toml', '[secrets]\nsecretFiles = ["!.env"]'],
  ])("a project's files tighten at once, and %s loosens only while it is trusted", (file, text) => {
    const scratch = withEnv({ '.claude/secret-shield.patterns': 'notes', [file]: text })
    const now = () => codes(scratch, [read('notes.txt'), read('.env')])
    expect(now()).toEqual([2, 2])
    expect(jackline(scratch, ['trust']).stdout).toContain(`Trusted ${file}`)
    expect(now()).toEqual([2, 0])
    scratch.write({ [file]: `${text}\n# changed` })
    expect(now()).toEqual([2, 2])
    jackline(scratch, ['trust'])
    jackline(scratch, ['trust', '--remove'])
    expect(now()).toEqual([2, 2])
  })
})

describe('jackline hook', () => {
  const answer = (scratch, event, part = 'hook') =>
    JSON.parse(
      jackline(
        scratch,
        [part],
        JSON.stringify({ cwd: scratch.project, tool_name: 'Bash', tool_input: { command: 'make' }, ...event }),
      ).stdout || '{}',
    )

  test('hides a result, a long one too, where the command guard alone does not', () => {
    const scratch = withEnv()
    const filler = 'line\n'.repeat(100_000)
    const event = { hook_event_name: 'PostToolUse', tool_response: { stdout: filler + TOKEN, interrupted: false } }
    expect(answer(scratch, event).hookSpecificOutput.updatedToolOutput).toEqual({
      stdout: `${filler}‹hidden: API_TOKEN›`,
      interrupted: false,
    })
    expect(answer(scratch, event, 'guard')).toEqual({})
  })

  test('withholds a result that it cannot make safe', () => {
    const event = { hook_event_name: 'PostToolUse', tool_response: { type: 'text', note: 'the pin', pin: 4817290365 } }
    expect(answer(withEnv({ '.env': 'PIN_PASSWORD=4817290365' }), event).hookSpecificOutput.updatedToolOutput).toEqual({
      type: 'text',
      note: expect.stringContaining('withheld'),
      pin: 0,
    })
  })

  test('tells the user what a failed call let out', () => {
    const { systemMessage } = answer(withEnv(), {
      hook_event_name: 'PostToolUseFailure',
      error: `Exit code 1\n${TOKEN}`,
    })
    expect(systemMessage).toMatch(/printed API_TOKEN, .* Rotate it/)
  })

  test('a held write goes through once it is allowed', () => {
    const scratch = withEnv()
    const event = { tool_name: 'Write', tool_input: { file_path: 'docs/api.md', content: TOKEN } }
    const reason = answer(scratch, event).hookSpecificOutput.permissionDecisionReason
    jackline(scratch, ['allow', /allow (\w+)/.exec(reason)[1]])
    expect([answer(scratch, event), answer(scratch, event).hookSpecificOutput.permissionDecision]).toEqual([{}, 'deny'])
    expect(residue(TOKEN, reason + jackline(scratch, ['log', '--json']).stdout)).toBeUndefined()
  })

  test('a broken policy is named, and unprotects nothing', () => {
    const { systemMessage, hookSpecificOutput } = answer(
      withEnv({ '.claude/agent-guard.toml': '[secrets]\nmode = "off"' }),
      { tool_input: { command: 'cat .env' } },
    )
    expect([systemMessage, hookSpecificOutput.permissionDecision]).toEqual([
      expect.stringContaining('mode must be'),
      'deny',
    ])
  })
})

describe('jackline redact', () => {
  test('leaves every other byte as it is', () => {
    const scratch = withEnv({ '.env.local': 'DB_PASSWORD=pässwörd-für-alle' })
    const around = (text) => Buffer.concat([Buffer.from([0xff, 0, 0xc3, 13, 10]), Buffer.from(`é ${text}`)])
    const options = { cwd: `${scratch.project}/src`, env: scratch.env, input: around(`${TOKEN} pässwörd-für-alle`) }
    expect(spawnSync(process.execPath, [JACKLINE, 'redact'], options).stdout).toEqual(
      around('‹hidden: API_TOKEN› ‹hidden: DB_PASSWORD›'),
    )
  })

  test('passes a line on before its input ends', async () => {
    const { project: cwd, env } = withEnv()
    const child = spawn(process.execPath, [JACKLINE, 'redact'], { cwd, env })
    child.stdin.write(`first ${TOKEN}\nsecond ${TOKEN.slice(0, 4)}`)
    expect(String(await once(child.stdout, 'data'))).toBe('first ‹hidden: API_TOKEN›\n')
    child.stdin.end(TOKEN.slice(4))
    expect(String(await once(child.stdout, 'data'))).toBe('second ‹hidden: API_TOKEN›')
  })

  test('takes one line of 50 MB', () => {
    const filler = drawn('filler', 1_000).repeat(25_000)
    const { stdout } = jackline(withEnv(), ['redact'], `${filler} ${TOKEN} ${filler}`)
    expect(stdout === `${filler} ‹hidden: API_TOKEN› ${filler}`).toBe(true)
  })
})

test('a report and the log hide what a command spells out', () => {
  const scratch = withEnv()
  const [known, shaped, fresh] = [TOKEN, `ghp_${drawn('shaped', 36)}`, drawn('fresh')]
  const { stdout } = jackline(scratch, ['check', `echo ${known} ${shaped} SEED=${fresh} > .env`])
  expect(stdout).toContain('jackline guard: held')
  expect([known, shaped, fresh].map((secret) => residue(secret, stdout))).toEqual([undefined, undefined, undefined])
})
