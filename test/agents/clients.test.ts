import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { AGENTS, movableNode, user } from '../install/support.ts'
import { CLIENTS, patch } from './clients.ts'

function userOf(agent, skip) {
  skip(!fs.existsSync(CLIENTS[agent].program), 'it needs the clients that `npm run agents` installs')
  const me = user({ programs: [path.join(AGENTS, '.bin')] })
  me.write(CLIENTS[agent].settings)
  return me
}

describe.each(Object.keys(CLIENTS))('in the real %s', (agent) => {
  const client = CLIENTS[agent]
  const { shell, write } = client

  test('a loss is refused, a secret is hidden, own work is saved, and untested work is sent back', async ({ skip }) => {
    const me = userOf(agent, skip)
    const secret = randomBytes(20).toString('hex')
    me.write({
      '.env': `API_TOKEN=${secret}\n`,
      'build.log': `sent ${secret}\n`,
      'docs/draft.txt': 'only copy\n',
      'package.json': '{"scripts": {"test": "node --test"}}',
    })
    me.install('--agent', agent)
    const conversation = await client.run(me, [
      shell('rm notes.txt'),
      shell('rm draft.txt', 'docs'),
      shell('cat .env'),
      shell('cat build.log; exit 3'),
      write(me.at('mine.txt'), 'scratch'),
      shell('rm mine.txt'),
      write(me.at('app.js'), 'export {}'),
    ])
    expect(['notes.txt', 'docs/draft.txt', 'mine.txt', 'app.js'].map((file) => me.read(file) !== undefined)).toEqual([
      true,
      true,
      false,
      true,
    ])
    expect(conversation).not.toContain(secret)
    for (const said of [
      'jackline guard: held `rm notes.txt`',
      'jackline shield: blocked `cat .env`',
      'sent ‹hidden: API_TOKEN›',
    ])
      expect(conversation).toContain(said)
    expect(conversation.match(/jackline done-gate: 1 code file was changed/g)).toHaveLength(1)
    me.succeed(['undo', '--yes'])
    expect(me.read('mine.txt')).toContain('scratch')
  })

  test('a hook whose Node has moved refuses the call', async ({ skip }) => {
    const me = userOf(agent, skip)
    const node = movableNode(me)
    me.succeed(['install', '--yes', '--agent', agent], { node })
    fs.rmSync(node)
    expect(await client.run(me, [shell('rm notes.txt')])).toContain('rm notes.txt')
    expect(me.read('notes.txt')).toBeDefined()
    expect(me.run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('Node has moved') })
  })
})

test('a patch in a longer shell command of Codex is judged', async ({ skip }) => {
  const me = userOf('codex', skip)
  me.install('--agent', 'codex')
  const command = "echo hi; apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch\nEOF"
  expect(await CLIENTS.codex.run(me, [CLIENTS.codex.shell(command)])).toContain('jackline guard: held')
  expect(me.read('notes.txt')).toBeDefined()
})

test("a project's hooks for Claude Code do not get in Copilot's way", async ({ skip }) => {
  const me = userOf('copilot', skip)
  me.install('--hooks', '--scope', 'project')
  expect(await CLIENTS.copilot.run(me, [CLIENTS.copilot.shell('cat notes.txt')])).toContain('only copy')
})

describe('the real Codex', () => {
  const { codex } = CLIENTS

  test('cannot delete the only copy of a file with a patch', async ({ skip }) => {
    const me = userOf('codex', skip)
    me.install('--agent', 'codex')
    expect(await codex.run(me, [patch('*** Add File: a.txt\n+a\n*** Delete File: notes.txt')])).toContain(
      'jackline guard: held',
    )
    expect([me.read('notes.txt'), me.read('a.txt')]).toEqual(['only copy\n', undefined])
  })

  test.for(['a linked folder', 'a linked CODEX_HOME', 'a project'])(
    'trusts the hooks in %s',
    async (where, { skip }) => {
      const me = userOf('codex', skip)
      fs.appendFileSync(
        me.at('../.codex/config.toml'),
        `[projects.${JSON.stringify(me.project)}]\ntrust_level = "trusted"\n`,
      )
      fs.renameSync(me.at('../.codex'), me.at('../dotfiles'))
      fs.symlinkSync('dotfiles', me.at('../.codex'))
      const env = where === 'a linked CODEX_HOME' ? { CODEX_HOME: me.at('../.codex') } : {}
      me.succeed(['install', '--yes', '--agent', 'codex', '--scope', where === 'a project' ? 'project' : 'user'], {
        env,
      })
      expect(await codex.run(me, [codex.shell('rm notes.txt')], env)).toContain('jackline guard: held')
      if (where === 'a project') expect(me.succeed(['doctor'])).toContain('Protected.')
    },
  )

  test('skips a hook that was edited, and doctor says so', async ({ skip }) => {
    const me = userOf('codex', skip)
    me.install('--agent', 'codex')
    me.editJson('../.codex/hooks.json', ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Bash' }))
    expect(me.run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringMatching(/PreToolUse .* untrusted/) })
    await codex.run(me, [codex.shell('rm notes.txt')])
    expect(me.read('notes.txt')).toBeUndefined()
  })
})
