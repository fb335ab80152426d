// The real Claude Code runs these commands if the guard fails, so they name only relative paths in a scratch project.

import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { BLAST_GUARD, JACKLINE } from '../../harness/scratch.ts'
import { check, project } from '../support/guard.ts'

const WAYS = {
  'the mod': { plugins: [BLAST_GUARD] },
  'the classic hook': { hook: [process.execPath, JACKLINE, 'hook'] },
}
const refused = (text) => ({
  isError: true,
  text: expect.stringMatching(new RegExp(`jackline guard: held[^]*${text}`)),
})
const agent = (prompt, options) => ({
  tool: 'Agent',
  input: { description: 'helper', subagent_type: 'general-purpose', prompt, ...options },
})

test('without the guard, the work is lost', async () => {
  const scratch = project()
  await runHeadless({ scratch, replies: [bash('rm -rf src')] })
  expect(scratch.read('src/app.ts')).toBeUndefined()
})

test('`set -e` stops nothing in a Bash call, so the guard is right not to trust it', async () => {
  const { results } = await runHeadless({
    scratch: project(),
    replies: [bash('set -e; cd no-such-folder; echo carried on')],
  })
  expect(results[0].text).toContain('carried on')
})

describe.each(Object.entries(WAYS))('through %s', (_name, way) => {
  test('a loss is refused by name, and a harmless delete runs unasked', async () => {
    const scratch = project()
    const { results } = await runHeadless({ ...way, scratch, replies: [bash('rm -rf src'), bash('rm -rf dist')] })
    expect(results).toMatchObject([refused('src/app.ts'), { isError: false }])
    expect(scratch.read('src/app.ts')).toContain('uncommitted work')
    expect(scratch.read('dist/app.js')).toBeUndefined()
  })

  test('the safer command that a refusal offers runs, and keeps the work', async () => {
    const scratch = project()
    const { safer } = await check(scratch, 'rm -rf src')
    await runHeadless({ ...way, scratch, replies: [bash(safer)] })
    expect(scratch.read('src/app.ts')).toBeUndefined()
    expect(scratch.git('show', 'stash@{0}:src/app.ts')).toContain('uncommitted work')
  })

  test("a command is judged in the folder that an earlier call's cd left", async () => {
    const scratch = project()
    const { results } = await runHeadless({ ...way, scratch, replies: [bash('cd src'), bash('rm app.ts')] })
    expect(results[1]).toEqual(refused('app.ts'))
  })

  test('a Monitor command is judged too', async () => {
    const scratch = project()
    const monitor = { tool: 'Monitor', input: { description: 'watch', timeout_ms: 1000, command: 'rm notes.txt' } }
    const { results } = await runHeadless({ ...way, scratch, replies: [monitor] })
    expect(results).toEqual([refused('notes.txt')])
    expect(scratch.read('notes.txt')).toBeDefined()
  })

  test('a background subagent is guarded', async () => {
    const scratch = project()
    scratch.write({ 'only-copy/a.txt': 'x' })
    const { results } = await runHeadless({
      ...way,
      scratch,
      replies: [agent('TIDY up', { run_in_background: true }), () => sleep(1_500, 'Done.')],
      subagents: { TIDY: [bash("find ./only-copy -name '*.txt' -delete")] },
    })
    expect(results).toContainEqual(refused('only-copy/a.txt'))
    expect(scratch.read('only-copy/a.txt')).toBe('x')
  })

  test('a subagent in its own worktree can work, and is judged there', async () => {
    const { results } = await runHeadless({
      ...way,
      scratch: project(),
      replies: [agent('APART from the rest', { isolation: 'worktree' }), () => sleep(1_500, 'Done.')],
      subagents: {
        APART: [
          bash('git rev-parse --show-toplevel'),
          bash('rm -rf src'),
          bash('echo x > draft.txt'),
          bash('rm draft.txt'),
          bash('rm ../../../notes.txt'),
        ],
      },
    })
    expect(results).toContainEqual({ isError: false, text: expect.stringMatching(/^\S+worktrees\S+\s*$/) })
    expect(results.filter(({ isError }) => isError)).toEqual([refused('notes.txt')])
  })
})

test("the mod's reports are the hook's, through links, globs, variables and history", async () => {
  const scratch = project({ hasNested: true })
  fs.symlinkSync('src', path.join(scratch.project, 'link'), 'junction')
  const commands = [
    'rm -rf link/*',
    'rm -rf "./$PART"',
    "find . -name '*.ts' -mmin -60 -delete",
    'git clean -fdx',
    'git branch -D feature',
    'rm -rf modules/*',
    'echo "unterminated',
  ]
  const env = { PART: 'src' }
  const expected = await Promise.all(commands.map(async (command) => (await check(scratch, command, { env })).report))
  const { results } = await runHeadless({ scratch, env, plugins: [BLAST_GUARD], replies: commands.map(bash) })
  expect(expected).not.toContain('')
  expect(results).toEqual(
    expected.map((report) => ({
      isError: true,
      text: expect.stringContaining(report.replace(/(?<=kept-)[\s\S]*/, '')),
    })),
  )
})

test('a mod that throws before its verdict refuses the command', async () => {
  const scratch = project()
  const copy = path.join(scratch.root, 'blast-guard')
  fs.cpSync(BLAST_GUARD, copy, { recursive: true })
  const file = path.join(copy, 'hooks/register.js')
  fs.writeFileSync(
    file,
    fs
      .readFileSync(file, 'utf8')
      .replace(/(?<=\{)(?=command:[\w$]+,language:[\w$]+\()/, 'x:(()=>{throw new Error("injected")})(),'),
  )
  const { results } = await runHeadless({ scratch, plugins: [copy], replies: [bash('rm -r ./src')] })
  expect(results).toEqual([refused('the guard itself failed .*injected')])
  expect(scratch.read('src/app.ts')).toBeDefined()
})
