// The real Claude Code runs these commands, so they name only relative paths in a scratch project.

import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { BLAST_GUARD, JACKLINE } from '../../harness/scratch.ts'
import { agentIn, collectGarbage, everythingIn, shell, stateOf, treeOf, UNATTENDED, undo } from '../support/agent.ts'
import { jackline, project } from '../support/guard.ts'

const MOD = { plugins: [BLAST_GUARD] }
const WAYS = { 'the mod': MOD, 'the classic hook': { hook: [process.execPath, JACKLINE, 'hook'] } }
const TIDY = { 'tidy.mjs': "import fs from 'node:fs'\nfs.rmSync('notes.txt')\nfs.writeFileSync('.env', '')\n" }
const ran = { isError: false }

describe.each(Object.entries(WAYS))('through %s', (_name, way) => {
  test.each([
    'rm -rf src',
    'git reset --hard && git clean -fd',
    'cp .env.example .env',
    'git stash drop',
    'git branch -D feature',
    'node tidy.mjs',
  ])('unattended, %j runs and comes back', async (command) => {
    const scratch = project()
    scratch.write({ ...TIDY, ...(way === MOD ? {} : UNATTENDED) })
    const before = everythingIn(scratch)
    const { results } = await runHeadless({
      ...way,
      scratch,
      options: { unattended: 'save' },
      replies: [bash(command)],
    })
    expect(results).toMatchObject([ran])
    expect(everythingIn(scratch)).not.toEqual(before)
    collectGarbage(scratch)
    undo(scratch, '--yes')
    expect(everythingIn(scratch)).toEqual(before)
  })

  test('the agent tidies up after itself and is told the ID, but not after the user', async () => {
    const scratch = project()
    const { results, requests } = await runHeadless({
      ...way,
      scratch,
      replies: [
        { tool: 'Write', input: { file_path: path.join(scratch.project, 'draft.txt'), content: 'draft' } },
        bash(`node -e "fs.writeFileSync('made.csv', 'x'); process.exit(1)"`),
        async () => {
          scratch.write({ 'mine.txt': 'typed meanwhile' })
          return bash('rm draft.txt made.csv')
        },
        bash('rm mine.txt'),
      ],
    })
    expect(results).toMatchObject([
      ran,
      { isError: true },
      ran,
      { text: expect.stringContaining('jackline guard: held') },
    ])
    const [{ id }] = undo(scratch, '--list', '--json')
    expect(requests.at(-1)).toContain(`jackline undo ${id}`)
    undo(scratch, '--yes')
    expect(['draft.txt', 'made.csv', 'mine.txt'].map(scratch.read)).toEqual(['draft', 'x', 'typed meanwhile'])
    expect(new Set(Object.values(treeOf(stateOf(scratch))).map((text) => /\b\d{3}\b/.exec(text)[0]))).toEqual(
      new Set(['700', '600']),
    )
  })

  test('a resumed conversation still knows its files by name, and hands the rest to the user', async () => {
    const scratch = project()
    await runHeadless({ ...way, scratch, replies: [bash('mkdir lab; echo 1 > lab/a; echo 2 > lab/b')] })
    const { results } = await runHeadless({
      ...way,
      scratch,
      args: ['--continue'],
      replies: [bash('rm lab/a'), bash('rm -r lab')],
    })
    expect(results.slice(-2)).toMatchObject([ran, { isError: true }])
  })

  test('a refused command runs once after `jackline allow`, which the agent cannot run', async () => {
    const scratch = project()
    let code = ''
    const { results } = await runHeadless({
      ...way,
      scratch,
      replies: [
        bash('rm notes.txt'),
        async () => {
          ;[{ code }] = JSON.parse(jackline(scratch, ['log', '--json']).stdout)
          return bash(`jackline allow ${code}`)
        },
        async () => jackline(scratch, ['allow', code]) && bash('rm notes.txt'),
        async () => undo(scratch, '--yes') && bash('rm notes.txt'),
      ],
    })
    expect(results).toMatchObject([
      { text: expect.stringContaining(`jackline allow ${code}`) },
      { text: expect.stringContaining("the user's say") },
      ran,
      { isError: true },
    ])
  })
})

test('the mod saves and restores with no Node on the PATH, in the format of the classic hook', async () => {
  const scratch = project()
  const bin = path.join(scratch.root, 'bin')
  fs.mkdirSync(bin)
  for (const name of 'bash sh git tar rm find stat chmod readlink env'.split(' ')) {
    fs.symlinkSync(shell(scratch, `type -P ${name}`).stdout.trim(), path.join(bin, name))
  }
  shell(scratch, 'ln -s app.ts src/link; ln -s util.ts src/other; mkdir src/hollow')
  scratch.write(UNATTENDED)
  const before = everythingIn(scratch)
  const session = { ...MOD, scratch, env: { PATH: bin } }
  await runHeadless({ ...session, replies: [bash('rm -rf src')] })
  expect(scratch.read('src/app.ts')).toBeUndefined()
  shell(scratch, 'mkdir src; ln -s elsewhere src/link; echo "export const util = 2" > src/util.ts')
  const preview = await runHeadless({ ...session, prompt: '/undo-shell', replies: [] })
  expect(preview.stdout).toMatch(/replace +src\/link\n +replace +src\/util.ts.*Add --yes/s)
  await runHeadless({ ...session, prompt: '/undo-shell --yes', replies: [] })
  expect(everythingIn(scratch)).toEqual(before)

  agentIn(scratch).run('git reset --hard && git branch -D feature')
  await runHeadless({ ...session, prompt: '/undo-shell --yes', replies: [] })
  expect(everythingIn(scratch)).toEqual(before)
  expect(fs.readdirSync(stateOf(scratch, 'work'))).toEqual(['expired-at'])
})

test("a command that the host's own rules deny leaves no snapshot to hide the last real loss", async () => {
  const scratch = project()
  scratch.write(UNATTENDED)
  const replies = [bash('git stash drop'), bash('rm notes.txt')]
  await runHeadless({ ...MOD, scratch, args: ['--disallowedTools', 'Bash(rm *)'], replies })
  expect(scratch.read('notes.txt')).toBeDefined()
  expect(undo(scratch, '--json').snapshot.command).toBe('git stash drop')
})
