import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { BLAST_GUARD, JACKLINE, REPO, SECRET_GUARD } from '../../harness/scratch.ts'
import { drawn, keyLines, privateKey, residue } from '../../harness/secrets.ts'
import { project } from '../support/guard.ts'
import { ENV_FILE, IN_SHELL, PASSWORD, TOKEN } from '../support/secrets.ts'

const MOD = { plugins: [SECRET_GUARD] }
const HOOK = { hook: [process.execPath, JACKLINE, 'hook'] }
const SIGNING = drawn('signing')
const PRINT = 'node print.js'

function withSecrets() {
  const scratch = project()
  scratch.write({
    '.env': ENV_FILE,
    'print.js': "console.log('value', /TOKEN=(.*)/.exec(require('fs').readFileSync('.env', 'utf8'))[1])",
    'config/app.json': `{\n  "port": 8080,\n  "signingSecret": "${SIGNING}"\n}\n`,
    'plain.txt': `sent ${TOKEN} upstream\n`,
  })
  return scratch
}

const file = (scratch, tool, name, input = {}) => ({
  tool,
  input: { file_path: path.join(scratch.project, name), ...input },
})

/** The requests, and all that Claude Code keeps of the conversation. */
function everywhere(scratch, { requests, systemPrompts = [] }) {
  const folder = path.join(scratch.home, '.claude/projects')
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.length).toBeGreaterThan(0)
  return [
    ...requests,
    ...systemPrompts,
    ...files.map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8')),
  ].join('\n')
}

function expectHidden(scratch, run, secrets = [TOKEN]) {
  const text = everywhere(scratch, run)
  for (const secret of secrets) {
    const left = residue(secret, text)
    expect(left && text.slice(Math.max(0, text.indexOf(left) - 300), text.indexOf(left) + 50)).toBeUndefined()
  }
}

test('without the guard, a secret reaches the model and the transcript', async () => {
  const scratch = withSecrets()
  const run = await runHeadless({ scratch, replies: [bash(PRINT)] })
  expect(run.results[0].text).toContain(TOKEN)
  expect(everywhere(scratch, { requests: [] })).toContain(TOKEN)
})

describe.each([
  ['the mod', MOD],
  ['the classic hook', HOOK],
])('through %s', (_, way) => {
  test('results are hidden, and what would print a secret is refused', async () => {
    const scratch = withSecrets()
    const replies = [
      bash(PRINT),
      bash(`${PRINT} | base64 >&2`),
      bash('node -e "console.log(Object.values(process.env).join())"'),
      file(scratch, 'Read', 'plain.txt'),
      bash('cat .env'),
      bash('. ./.env && test -n "$API_TOKEN" && echo usable'),
    ]
    const run = await runHeadless({ ...way, scratch, replies, env: { DEPLOY_TOKEN: IN_SHELL } })
    expect(run.results.map(({ text }) => text)).toEqual([
      expect.stringContaining('value ‹hidden: API_TOKEN›'),
      expect.stringContaining('‹hidden: API_TOKEN (encoded)›'),
      expect.stringMatching(/‹hidden: DEPLOY_TOKEN›|jackline shield: blocked/),
      expect.stringContaining('sent ‹hidden: API_TOKEN› upstream'),
      expect.stringContaining('jackline shield: blocked `cat .env`'),
      expect.stringContaining('usable'),
    ])
    expectHidden(scratch, run, [TOKEN, IN_SHELL])
  })

  test('a line next to a hidden value is edited, and a mask never reaches the disk', async () => {
    const scratch = withSecrets()
    const masked = (port) => `{\n  "port": ${port},\n  "signingSecret": "‹hidden: signingSecret›"\n}\n`
    const seen = []
    const run = await runHeadless({
      ...way,
      scratch,
      replies: [
        file(scratch, 'Read', 'config/app.json'),
        file(scratch, 'Edit', 'config/app.json', { old_string: '8080', new_string: '8081' }),
        async () => {
          seen.push(scratch.read('config/app.json'))
          return file(scratch, 'Write', 'config/app.json', { content: masked(8082) })
        },
        file(scratch, 'Write', 'config/other.json', { content: masked(1) }),
      ],
    })
    const real = (port) => masked(port).replace('‹hidden: signingSecret›', SIGNING)
    expect([...seen, scratch.read('config/app.json'), scratch.read('config/other.json')]).toEqual([
      real(8081),
      real(way === MOD ? 8082 : 8081),
      undefined,
    ])
    expect(run.results.map(({ isError }) => isError)).toEqual([false, false, way === HOOK, true])
    expectHidden(scratch, run, [SIGNING])
  })

  test.each([100_000, 6_000_000])('an output of %i bytes is hidden where it is saved too', async (size) => {
    const scratch = withSecrets()
    const run = await runHeadless({
      ...way,
      scratch,
      replies: [bash(`${PRINT}; yes filler | head -c ${size}; ${PRINT}`)],
    })
    expect(run.results[0].text).toContain('tool-results')
    expect(everywhere(scratch, { requests: [] })).toContain('value ‹hidden: API_TOKEN›')
    expectHidden(scratch, run)
  })

  test("an MCP server's answer and a subagent's results are hidden", async () => {
    const scratch = withSecrets()
    const server = { command: process.execPath, args: [path.join(REPO, 'test/support/mcp-server.mjs'), 'plain.txt'] }
    const run = await runHeadless({
      ...way,
      scratch,
      args: ['--mcp-config', JSON.stringify({ mcpServers: { files: server } }), '--allowedTools', 'mcp__files__show'],
      replies: [
        { tool: 'mcp__files__show', input: {} },
        {
          tool: 'Agent',
          input: {
            description: 'helper',
            subagent_type: 'general-purpose',
            prompt: 'HELPER',
            run_in_background: false,
          },
        },
      ],
      subagents: { HELPER: [bash(PRINT)] },
    })
    expect(run.results[0].text).toContain('sent ‹hidden: API_TOKEN›')
    expect(run.results[1].text).toContain('value ‹hidden: API_TOKEN›')
    expectHidden(scratch, run)
  })

  test('staging an env file is held', async () => {
    const scratch = withSecrets()
    const { results } = await runHeadless({ ...way, scratch, replies: [bash('git add -f .env')] })
    expect(results[0].text).toMatch(/jackline shield: held.*jackline allow \w{8}/s)
    expect(scratch.git('ls-files', '.env')).toBe('')
  })
})

describe('only through the mod', () => {
  test('a failed command is hidden, with a long output too', async () => {
    const scratch = withSecrets()
    const replies = [bash(`${PRINT} >&2; exit 3`), bash(`${PRINT}; yes filler | head -c 200000; ${PRINT}; exit 3`)]
    const run = await runHeadless({ ...MOD, scratch, replies })
    expect(run.results[0]).toEqual({
      isError: true,
      text: expect.stringMatching(/Exit code 3.*value ‹hidden: API_TOKEN›/s),
    })
    expectHidden(scratch, run)
  })

  test('an env file is read masked, and edited across its markers', async () => {
    const scratch = withSecrets()
    const edit = {
      old_string: 'PORT=3000\nAPI_TOKEN=‹hidden: API_TOKEN›',
      new_string: 'API_TOKEN=‹hidden: API_TOKEN›\nPORT=3001',
    }
    const run = await runHeadless({
      ...MOD,
      scratch,
      replies: [file(scratch, 'Read', '.env'), file(scratch, 'Edit', '.env', edit)],
    })
    expect(run.results[0].text).toContain('postgres://app:‹hidden: DATABASE_URL›@db.test/shop')
    expect(scratch.read('.env')).toBe(
      ENV_FILE.replace(`PORT=3000\nAPI_TOKEN=${TOKEN}`, `API_TOKEN=${TOKEN}\nPORT=3001`),
    )
    expectHidden(scratch, run, [TOKEN, PASSWORD])
  })

  test("a private key stays out of an edit's record", async () => {
    const scratch = withSecrets()
    scratch.write({ 'fixture.txt': `${privateKey('fixture')}after\n` })
    const replies = [
      file(scratch, 'Read', 'fixture.txt'),
      file(scratch, 'Edit', 'fixture.txt', { old_string: 'after', new_string: 'later' }),
    ]
    const run = await runHeadless({ ...MOD, scratch, replies })
    expect(scratch.read('fixture.txt')).toBe(`${privateKey('fixture')}later\n`)
    expectHidden(scratch, run, keyLines('fixture'))
  })

  test('a prompt, a mention, the instructions and a hook are hidden', async () => {
    const scratch = withSecrets()
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'sed s/sent/hook/ plain.txt' }] }] }
    scratch.write({ 'CLAUDE.md': `rule ${TOKEN}\n`, '.claude/settings.json': JSON.stringify({ hooks }) })
    const run = await runHeadless({ ...MOD, scratch, prompt: `typed ${TOKEN} and @plain.txt and @.env`, replies: [] })
    for (const lead of ['typed ', 'sent ', 'rule ', 'hook ', 'API_TOKEN='])
      expect(run.requests.at(-1)).toContain(`${lead}‹hidden: API_TOKEN›`)
    expectHidden(scratch, run, [TOKEN, PASSWORD])
  })

  test('a value that is added behind its back is hidden, and the note does not change', async () => {
    const scratch = withSecrets()
    const added = 'canary-not-real-4417'
    const change = async () => {
      scratch.write({ '.env': `${ENV_FILE}MAIL_PASSWORD=${added}\n` })
      return bash('sleep 0.1')
    }
    const run = await runHeadless({
      ...MOD,
      scratch,
      replies: [file(scratch, 'Read', '.env'), change, bash(`node -p "'canary-not-' + 'real-44' + 17"`)],
    })
    expect(run.results.at(-1).text).toContain('‹hidden: MAIL_PASSWORD›')
    expect(everywhere(scratch, run)).not.toContain(added)
    const [first, last] = [run.requests[0], run.requests.at(-1)].map((request) =>
      JSON.parse(request)[0].content.map(({ text }) => text),
    )
    expect(String(first)).toMatch(/# secret-guard\n.*- \.env: API_TOKEN, DATABASE_URL/s)
    expect(last).toEqual(first)
  })

  test('/secret-guard shows names, and off lasts until on', async () => {
    const scratch = withSecrets()
    scratch.write({ '.env.local': `A=1\nbroken ${SIGNING}\n` })
    const command = async (prompt) => (await runHeadless({ ...MOD, scratch, prompt, replies: [] })).stdout
    const printed = async () => (await runHeadless({ ...MOD, scratch, replies: [bash(PRINT)] })).results[0].text
    const status = await command('/secret-guard')
    expect(status).toMatch(/is on, in value mode.*\.env: API_TOKEN, DATABASE_URL.*\.env\.local, line 2/s)
    expect([residue(TOKEN, status), residue(SIGNING, status)]).toEqual([undefined, undefined])
    expect(await command('/secret-guard off')).toContain('is OFF')
    expect(await printed()).toContain(TOKEN)
    const content = ENV_FILE.replace(TOKEN, '‹hidden: API_TOKEN›').replace('3000', '3001')
    await runHeadless({
      ...MOD,
      scratch,
      replies: [file(scratch, 'Read', '.env'), file(scratch, 'Write', '.env', { content })],
    })
    expect(scratch.read('.env')).toBe(ENV_FILE.replace('3000', '3001'))
    await command('/secret-guard on')
    expect(await printed()).toContain('‹hidden: API_TOKEN›')
  })

  test('env files are known deep in the project, in a folder that a call enters, and once a program makes one', async () => {
    const scratch = withSecrets()
    const [deep, beside, made] = ['deep', 'beside', 'made'].map((seed) => drawn(seed))
    const show = (path) => `sh -c '. ${path}; node -e "console.log(Object.values(process.env).join())"'`
    scratch.write({
      'docs/a/b/keep': '',
      'docs/a/b/.env': `export DEEP_KEY=${deep}`,
      '../beside/.env': `export BESIDE_KEY=${beside}`,
      'deep.sh': show('docs/a/b/.env'),
      '../beside/show.sh': show('./.env'),
      'made.sh': show('src/.env'),
    })
    scratch.git('add', 'docs/a/b/keep')
    const make = async () => {
      scratch.write({ 'src/.env': `export MADE_KEY=${made}` })
      return bash('touch made')
    }
    const replies = [
      bash('sh deep.sh'),
      bash('cd ../beside && sh show.sh'),
      async () => {
        await sleep(1_100)
        return bash('ls')
      },
      make,
      bash('sleep 0.3; sh made.sh'),
    ]
    const run = await runHeadless({ ...MOD, scratch, replies })
    expect(String(run.results.map(({ text }) => text))).toMatch(
      /‹hidden: DEEP_KEY›.*‹hidden: BESIDE_KEY›.*‹hidden: MADE_KEY›/s,
    )
    expectHidden(scratch, run, [deep, beside, made])
  })

  test('an env file that a program makes in a folder that had long been still is known at once', async () => {
    const scratch = withSecrets()
    const late = drawn('late')
    const maker = `const value = [...'${[...late].reverse().join('')}'].reverse().join('')
      require('fs').writeFileSync('.env.late', 'LATE_TOKEN=' + value); console.log('made', value)`
    scratch.write({ 'make.js': maker })
    fs.utimesSync(scratch.project, 1_000, 1_000)
    const { results } = await runHeadless({ ...MOD, scratch, replies: [bash('echo one'), bash('node make.js')] })
    expect(results[1].text).toBe('made ‹hidden: LATE_TOKEN›')
  })

  test('its options apply', async () => {
    const scratch = withSecrets()
    scratch.write({ '../vault/a/b/shop.conf': 'LICENCE=blue-horse-battery\nKMS_KEY_ID=k7Rq2xVb9mZt4wLp\n' })
    const options = { secretFiles: '~/vault/**/*.conf', secretKeys: 'LICENCE', identifierKeys: 'KMS_KEY_ID' }
    const { results } = await runHeadless({
      ...MOD,
      scratch,
      options,
      replies: [bash("echo blue-horse-bat''tery k7Rq2xVb9mZt4wLp")],
    })
    expect(results[0].text).toContain('‹hidden: LICENCE› k7Rq2xVb9mZt4wLp')
  })

  test("beside blast-guard, that one's report and log show no secret", async () => {
    const scratch = withSecrets()
    const replies = [bash(`. ./.env; echo ${TOKEN} > .env.local; echo ${TOKEN} > .env`)]
    const { results } = await runHeadless({ plugins: [BLAST_GUARD, SECRET_GUARD], scratch, replies })
    expect(results[0].text).toMatch(/jackline guard: held `echo ‹hidden: API_TOKEN› > \.env`/)
    const state = path.join(scratch.home, '.local/state/jackline')
    const kept = ['log', 'allowances'].flatMap((folder) =>
      fs.readdirSync(path.join(state, folder)).map((name) => scratch.read(path.join(state, folder, name))),
    )
    expect(String(kept)).toContain('‹hidden: API_TOKEN›')
    expect(residue(TOKEN, String(kept))).toBeUndefined()
  })
})
