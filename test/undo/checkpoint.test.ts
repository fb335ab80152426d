import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { agentIn, idIn, program, shell, stateOf, treeOf, UNATTENDED, undo } from '../support/agent.ts'
import { jackline, project } from '../support/guard.ts'

const checkpoints = (scratch) => undo(scratch, '--list', '--json').filter(({ kind }) => kind === 'checkpoint')
const storedBytes = (scratch) => Number(shell(scratch, `cat ${stateOf(scratch, 'parts')}/* | wc -c`).stdout)

function started(scratch = project(), options = {}) {
  const agent = agentIn(scratch, options)
  return { scratch, agent, told: agent.prompt() }
}

test("a program's damage is told at the end of the turn, and only that comes back", () => {
  const { scratch, agent } = started()
  agent.run(
    program("fs.rmSync('notes.txt'); fs.writeFileSync('.env', ''); fs.writeFileSync('src/app.ts', 'good work')"),
  )
  const told = agent.stop()
  expect(told).toMatch(/^jackline undo: .*vanished or was emptied.*: \.env, notes\.txt\. /)
  expect(undo(scratch, '--yes', '--json').snapshot).toMatchObject({ id: idIn(told), kind: 'turn' })
  expect(['notes.txt', '.env', 'src/app.ts'].map(scratch.read)).toEqual([
    'only copy of my notes\n',
    'API_URL=http://localhost:3000\n',
    'good work',
  ])
})

test('files that a program renames onto one name all come back', () => {
  const scratch = project()
  scratch.write({ 'clips/a.mp4': 'a', 'clips/b.mp4': 'bb', 'clips/c.mp4': 'ccc' })
  const before = treeOf(scratch.project)
  const { agent } = started(scratch)
  agent.run(program("for (const name of fs.readdirSync('clips')) fs.renameSync('clips/' + name, 'clips/clip.mp4')"))
  expect(agent.stop()).toContain('clips/a.mp4, clips/b.mp4, clips/c.mp4')
  undo(scratch, '--yes')
  expect(treeOf(scratch.project)).toMatchObject(before)
})

test('unsaved work that a Write replaced comes back by name', () => {
  const { scratch, agent } = started()
  agent.write('notes.txt', 'replaced')
  expect(agent.stop()).toBeUndefined()
  undo(scratch, 'notes.txt', '--yes')
  expect(scratch.read('notes.txt')).toBe('only copy of my notes\n')
})

test('it comes back by name after later turns too', () => {
  const { scratch, agent } = started()
  agent.write('notes.txt', 'replaced')
  agent.stop()
  agent.prompt()
  undo(scratch, 'notes.txt', '--yes')
  undo(scratch, 'notes.txt', '--yes')
  expect(scratch.read('notes.txt')).toBe('only copy of my notes\n')
})

test('a file that was filled again after it vanished is not reverted', () => {
  const { scratch, agent } = started()
  agent.run(program("fs.rmSync('notes.txt')"))
  agent.stop()
  scratch.write({ 'notes.txt': 'written anew' })
  expect(undo(scratch, '--yes')).toContain('None of its files is missing or empty')
  expect(scratch.read('notes.txt')).toBe('written anew')
})

test.each([
  'mv notes.txt docs/',
  'tar -czf notes.tgz notes.txt && rm notes.txt',
  'gzip -k notes.txt && rm notes.txt',
  'git stash -u',
  'git switch -c other && git add -A && git commit -m all && git switch main',
  'rm -rf dist node_modules docs',
])('%j is no news', (command) => {
  const { agent } = started()
  expect(agent.run(command).verdict).toBe('pass')
  expect(agent.stop()).toBeUndefined()
})

test('what a command lost and its snapshot holds is not told twice', () => {
  const { agent } = started()
  agent.write('draft.txt', 'x')
  agent.stop()
  agent.prompt()
  expect(agent.run('rm draft.txt').verdict).toBe('save')
  expect(agent.stop()).toBeUndefined()
})

test('a turn that was interrupted is closed by the next', () => {
  const { agent } = started()
  agent.run(program("fs.rmSync('notes.txt')"))
  expect(agent.prompt()).toContain('notes.txt')
})

test('with only PreToolUse set up, the first call of each prompt takes it', () => {
  const scratch = project()
  agentIn(scratch).run(program("fs.rmSync('notes.txt')"))
  undo(scratch, checkpoints(scratch)[0].id, '--yes')
  expect(scratch.read('notes.txt')).toBeDefined()
})

test('nothing is stored again that has not changed', async () => {
  const scratch = project()
  scratch.write({ 'data.bin': 'x'.repeat(1_000_000) })
  await sleep(50)
  const { agent } = started(scratch)
  const bytes = storedBytes(scratch)
  agent.prompt()
  expect([checkpoints(scratch).length, storedBytes(scratch)]).toEqual([1, bytes])
  scratch.write({ 'notes.txt': 'only copy of MY notes\n' })
  agent.prompt()
  expect(checkpoints(scratch)).toHaveLength(2)
  expect(storedBytes(scratch) - bytes).toBeLessThan(20_000)
  agent.run(program("fs.rmSync('notes.txt'); fs.rmSync('data.bin')"))
  agent.stop()
  undo(scratch, '--yes')
  expect([scratch.read('notes.txt'), scratch.read('data.bin').length]).toEqual(['only copy of MY notes\n', 1_000_000])
})

test('over its limit, it says once what it leaves out, and keeps the rest', () => {
  const scratch = project()
  scratch.write({ 'video.mov': 'x'.repeat(200_000), '../.claude/agent-guard.toml': '[guard]\ncheckpointLimitMb = 0.1' })
  const { agent, told } = started(scratch)
  expect(told).toBe('jackline undo: the checkpoint leaves out video.mov (200 KB beyond the limit of 100 KB).')
  expect([agent.run('ls').toUser, agent.stop(), agent.prompt()]).toEqual([undefined, undefined, undefined])
  agent.run(program("fs.rmSync('notes.txt'); fs.rmSync('video.mov')"))
  expect(agent.stop()).toMatch(/notes\.txt\. To get it back.*\n.*video\.mov\. The checkpoint had left it out/)
})

test('a folder that is no repository is covered, from its subfolders too', () => {
  const scratch = makeScratch()
  scratch.write({ 'a/essay.txt': 'x' })
  const { agent } = started(scratch)
  agent.run(program("fs.rmSync('a/essay.txt')"))
  agent.stop()
  undo({ ...scratch, project: path.join(scratch.project, 'a') }, '--yes')
  expect(scratch.read('a/essay.txt')).toBe('x')
  scratch.remove()
})

test.each([
  ['the home folder', ({ home }) => home],
  ['a folder that holds it', ({ root }) => root],
  ['a drive', ({ root }) => path.parse(root).root],
])('%s is never checkpointed', (_name, folderOf) => {
  const scratch = project()
  started({ ...scratch, project: folderOf(scratch) })
  expect(fs.readdirSync(stateOf(scratch, 'parts'))).toEqual([])
})

test('a slow checkpoint holds the first call a second at most, says so, and is finished later', async () => {
  const scratch = project()
  const tar = shell(scratch, 'command -v tar').stdout.trim()
  scratch.write({ '../bin/tar': `#!/bin/sh\nwhile [ ! -e "$HOME/go" ]; do sleep 0.1; done\nexec ${tar} "$@"\n` })
  fs.chmodSync(path.join(scratch.home, 'bin/tar'), 0o755)
  const { agent } = started(scratch, { env: { PATH: `${scratch.home}/bin:${scratch.env.PATH}` } })
  try {
    expect(agent.run('ls')).toMatchObject({
      verdict: 'pass',
      toUser: expect.stringContaining('nothing covers unsaved files in'),
    })
    expect(agent.run('ls').toUser).toBeUndefined()
  } finally {
    scratch.write({ '../go': '' })
  }
  await vi.waitFor(() => expect(checkpoints(scratch)).toHaveLength(1), { timeout: 20_000, interval: 200 })
})

test('a file whose name is not UTF-8 does not cost the others their cover', () => {
  const scratch = project()
  shell(scratch, "mkdir old; echo x > old/$'caf\\xe9'")
  const { agent } = started(scratch)
  agent.run(program("fs.rmSync('notes.txt')"))
  expect(agent.stop()).toMatch(/turn: notes\.txt\. To get it back: jackline undo \w+$/)
})

test('the log has it', () => {
  const { scratch, agent } = started()
  agent.run(program("fs.rmSync('notes.txt')"))
  const snapshot = idIn(agent.stop())
  expect(JSON.parse(jackline(scratch, ['log', '--json']).stdout)).toMatchObject([
    { event: 'vanish', what: 'notes.txt', snapshot },
  ])
})

test.each([
  ['a folder has taken its place', [program("fs.rmSync('notes.txt'); fs.mkdirSync('notes.txt')")]],
  ['its copy was changed', ['cp notes.txt copy', program("fs.rmSync('notes.txt'); fs.writeFileSync('copy', 'x')")]],
  ['it was emptied before a command saved it', [program("fs.writeFileSync('notes.txt', '')"), 'rm notes.txt .env']],
])('a file has vanished although %s', (_, commands) => {
  const { scratch, agent } = started()
  scratch.write(UNATTENDED)
  for (const command of commands) agent.run(command)
  undo(scratch, idIn(agent.stop()), '--yes')
  expect(scratch.read('notes.txt')).toBe('only copy of my notes\n')
})

test('a file comes back no more open than it was last', () => {
  const scratch = project()
  scratch.write({ 'keys/inner/signing': 'x' })
  shell(scratch, 'touch -d 2020-01-01 .env keys/inner/signing')
  const { agent } = started(scratch)
  agent.stop()
  shell(scratch, 'chmod 600 .env; chmod 700 keys')
  const before = treeOf(scratch.project)
  agent.prompt()
  agent.run(program("fs.rmSync('.env'); fs.rmSync('keys', { recursive: true })"))
  agent.stop()
  undo(scratch, '--yes')
  expect(treeOf(scratch.project)).toEqual(before)
})
