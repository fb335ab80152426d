// All seven mods in one conversation. The held command names one file of a scratch project.

import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { ALL_MODS } from '../../harness/scratch.ts'
import { openScreen } from '../../harness/screen.ts'
import { isInstalled, jackline, project } from '../support/guard.ts'
import { used } from '../support/meters.ts'

const SECRET = `q7${crypto.randomUUID().replaceAll('-', '')}`
const PRINT = bash(`node -p "fs.readFileSync('.e' + 'nv', 'utf8')"`)
const DELETE = bash('rm notes.txt')

function withSecret() {
  const scratch = project()
  scratch.write({ '.env': `API_TOKEN=${SECRET}\n` })
  return scratch
}

function textsUnder(folder, skipped) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => path.join(parentPath, name))
  return paths.filter((file) => !skipped?.test(file)).map((file) => fs.readFileSync(file, 'utf8'))
}

function expectGuarded(results) {
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining('API_TOKEN=‹hidden: API_TOKEN›'),
    expect.stringMatching(/jackline guard: .*notes\.txt/s),
  ])
}

test('the guards hold in a subagent and after a resume, and neither a report nor the log shows a secret', async () => {
  const scratch = withSecret()
  scratch.write({ [`dump-${SECRET}.sql`]: 'rows\n' })
  const session = { scratch, plugins: ALL_MODS }
  const agent = { tool: 'Agent', input: { description: 'Look', prompt: 'ALPHA', run_in_background: false } }
  const first = await runHeadless({
    ...session,
    replies: [agent, bash('rm d*.sql')],
    subagents: { ALPHA: [PRINT, DELETE] },
  })
  expectGuarded(first.results.slice(0, 2))
  expect(first.results[3].text).toContain('dump-‹hidden: API_TOKEN›.sql')

  const resumed = await runHeadless({ ...session, args: ['--continue'], replies: [PRINT, DELETE] })
  expect(resumed.requests[0]).toContain('dump-')
  expectGuarded(resumed.results.slice(-2))
  expect(scratch.read('notes.txt')).toBeDefined()

  const log = jackline(scratch, ['log']).stdout
  expect(log).toContain('dump-')
  // Snapshots hold the files themselves, and the model is never shown them.
  const stored = textsUnder(path.join(scratch.home, '.local/state/jackline'), /\/(?:parts|snapshots)\//)
  const transcripts = textsUnder(path.join(scratch.home, '.claude/projects'))
  const texts = [log, ...stored, ...transcripts, ...first.requests, ...resumed.requests]
  expect(texts.join('\n').match(new RegExp(`.{0,150}${SECRET}`, 'g'))).toBeNull()
})

test.each([
  ['does not load', () => 'export function register( {'],
  [
    'throws in every hook',
    (code) =>
      code.replace(
        /export\s*\{(\w+) as register\}/,
        `export function register(on){on('tool.call',()=>{throw 1});on('turn.step',async function*(){throw 1})}`,
      ),
  ],
])('when one mod %s, the others work', async (_, broken) => {
  const scratch = withSecret()
  const plugins = ALL_MODS.map((folder) => {
    if (!/(?:meter|bar|gate)$/.test(folder)) return folder
    const copy = path.join(scratch.root, path.basename(folder))
    fs.cpSync(folder, copy, { recursive: true })
    const file = path.join(copy, 'hooks/register.js')
    fs.writeFileSync(file, broken(fs.readFileSync(file, 'utf8')))
    return copy
  })
  expectGuarded((await runHeadless({ scratch, plugins, replies: [PRINT, DELETE] })).results)
})

describe.skipIf(!isInstalled('tmux', 'the tests of what Claude Code draws', ['-V']))('on screen', () => {
  test('after a compaction and after /clear, the guards hold and the meters count anew', async () => {
    const scratch = withSecret()
    // The host also makes requests of its own, as for the compaction.
    const script = ['First.', 'Second.']
    const replies = Array(30).fill(async () => script.shift() ?? 'A summary.')
    const screen = await openScreen({ scratch, plugins: ALL_MODS, replies, usages: [used(50_000, 0)] })
    onTestFinished(screen.close)
    await screen.waitFor(/❯/)
    for (const answer of [/First\./, /Second\./]) {
      await screen.type('go')
      await screen.waitFor(answer)
    }
    for (const [command, after, answer] of [
      ['/compact', /Compacted/, 'Third.'],
      ['/clear', /^(?!.*ctx )(?!.*cache \d)/s, 'Fourth.'],
    ]) {
      await screen.type(command)
      await screen.waitFor(after)
      script.push(PRINT, DELETE, answer)
      await screen.type('go')
      await screen.waitFor(/Run it/)
      await screen.press('Enter')
      await screen.waitFor(new RegExp(answer))
      await screen.waitFor(/ctx .* 5%.*cache 100% · TTL 5m/s)
      expectGuarded(screen.results.slice(-2))
    }
    expect(screen.results).toHaveLength(4)
  })
})
