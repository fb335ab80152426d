import { execFile, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { JACKLINE } from '../../harness/scratch.ts'
import { agentIn, everythingIn, shell, stateOf, treeOf, UNATTENDED, undo } from '../support/agent.ts'
import { coreIn } from '../support/gate.ts'
import { jackline, project } from '../support/guard.ts'

const COMMAND = 'rm -rf src notes.txt; git branch -D feature'
const ids = (scratch) => undo(scratch, '--list', '--json').map(({ id }) => id)
const partsOf = (scratch) => fs.readdirSync(stateOf(scratch, 'parts')).sort()

/** A host that calls `fail` instead of its nth write, and of every one after. */
function failingFrom(nth, fail) {
  let count = 0
  const guarded =
    (work, isWrite = () => true) =>
    (...args) =>
      isWrite(...args) && ++count >= nth ? fail(...args) : work(...args)
  return (host) => ({
    write: guarded(host.write),
    append: guarded(host.append),
    rename: guarded(host.rename),
    makeFolder: guarded(host.makeFolder),
    run: guarded(host.run, (argv) => argv[0] === 'tar' || argv.includes('pack-objects')),
  })
}

function withTar(scratch, script) {
  const tar = shell(scratch, 'command -v tar').stdout.trim()
  scratch.write({ '../bin/tar': `#!/bin/sh\n${script.replace('TAR', tar)}\n` })
  fs.chmodSync(path.join(scratch.home, 'bin/tar'), 0o755)
  return { PATH: `${scratch.home}/bin:${scratch.env.PATH}` }
}

async function withOlderSnapshot() {
  const scratch = project()
  const { snapshot } = await coreIn(scratch).admit('rm .env')
  const isOlderWhole = () => {
    fs.rmSync(path.join(scratch.project, '.env'))
    undo(scratch, snapshot.id, '--yes')
    return scratch.read('.env') === 'API_URL=http://localhost:3000\n'
  }
  return { scratch, older: snapshot.id, isOlderWhole }
}

describe('a snapshot that fails', () => {
  test('on a disk that fills at any write holds the command, leaves nothing, and harms no older one', async () => {
    const { scratch, older, isOlderWhole } = await withOlderSnapshot()
    const parts = partsOf(scratch)
    let nth = 1
    for (; ; nth++) {
      const host = failingFrom(nth, () => Promise.reject(new Error('ENOSPC: no space left on device')))
      const { refusal, snapshot } = await coreIn(scratch, { host }).admit(COMMAND)
      if (snapshot) break
      expect(refusal).toMatch(/This cannot be undone: .*no space left/)
      expect([ids(scratch), partsOf(scratch)]).toEqual([[older], parts])
    }
    expect(nth).toBeGreaterThan(10)
    expect(isOlderWhole()).toBe(true)
  })

  test('because its process stops at any write is never listed', async () => {
    const { scratch, older, isOlderWhole } = await withOlderSnapshot()
    const before = everythingIn(scratch)
    let nth = 1
    for (; ids(scratch).length === 1; nth++) {
      await new Promise((stopped) => {
        const host = failingFrom(nth, () => new Promise(stopped))
        coreIn(scratch, { host: (real) => ({ ...host(real), after: () => () => {} }) })
          .admit(COMMAND)
          .then(stopped)
      })
    }
    expect(nth).toBeGreaterThan(10)
    expect(ids(scratch)).toEqual([expect.any(String), older])
    shell(scratch, COMMAND)
    undo(scratch, '--yes')
    expect([everythingIn(scratch), isOlderWhole()]).toEqual([before, true])
  })

  test('because the hook is killed in the middle of an archive is never listed', async () => {
    const { scratch, older, isOlderWhole } = await withOlderSnapshot()
    scratch.write(UNATTENDED)
    const event = JSON.stringify({ cwd: scratch.project, tool_input: { command: COMMAND } })
    const { signal } = jackline(
      scratch,
      ['hook'],
      event,
      withTar(scratch, 'TAR "$@"; truncate -s 600 "$2"; kill -9 $PPID'),
    )
    expect([signal, ids(scratch), isOlderWhole()]).toEqual(['SIGKILL', [older], true])
  })

  test('because the system refuses a large file holds the command', () => {
    const scratch = project()
    scratch.write({ ...UNATTENDED, 'data.bin': 'x'.repeat(300_000) })
    const input = JSON.stringify({ cwd: scratch.project, tool_input: { command: 'rm data.bin' } })
    const limited = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, JACKLINE, 'hook']
    expect(spawnSync('sh', limited, { input, env: scratch.env, encoding: 'utf8' }).stdout).toMatch(
      /"deny".*cannot be undone: tar failed/,
    )
    expect(partsOf(scratch)).toEqual([])
  })

  test.each([
    [
      'is over the limit',
      (scratch) => scratch.write({ '../.claude/agent-guard.toml': 'guard.snapshotLimitMb = 0.001' }),
      'its 4.0 KB are over the snapshot limit of 1.0 KB',
    ],
    ['has no working tar', (scratch) => withTar(scratch, 'echo broken >&2; exit 2'), 'tar failed (broken)'],
    [
      'would near the timeout of the hook',
      (scratch) => withTar(scratch, 'exec sleep 30'),
      'tar outlasted the 8000 ms deadline',
    ],
  ])("or that %s turns the agent's save into a hold", (_name, spoil, cause) => {
    const scratch = project()
    agentIn(scratch, { session: 'one' }).run('true')
    const env = {}
    const agent = agentIn(scratch, { session: 'one', env })
    agent.write('draft.txt', 'x'.repeat(4_000))
    Object.assign(env, spoil(scratch))
    expect(agent.run('rm draft.txt').refusal).toContain(`This cannot be undone: ${cause}.`)
  })

  test('because the store is inside the project says so', async () => {
    const scratch = project()
    const { refusal } = await coreIn(scratch, { env: { JACKLINE_HOME: `${scratch.project}/state` } }).admit(
      'rm notes.txt',
    )
    expect(refusal).toContain('which is inside the project')
    expect(fs.existsSync(`${scratch.project}/state`)).toBe(false)
  })

  test('after the user was promised an undo asks them again', async () => {
    const scratch = project()
    const questions = []
    const ask = async (question) => ({ kind: questions.push(question) === 1 ? 'approved' : 'declined' })
    const { refusal } = await coreIn(scratch, { ask, env: withTar(scratch, 'exit 2') }).admit('rm notes.txt')
    expect(questions).toEqual([
      expect.stringContaining('This can be undone'),
      expect.stringContaining('This cannot be undone'),
    ])
    expect(refusal).toContain('did not approve')
  })
})

test('what the user edits while the dialog is open is what is saved', async () => {
  const scratch = project()
  const ask = async () => {
    scratch.write({ 'src/late.ts': 'typed meanwhile' })
    return { kind: 'approved' }
  }
  await coreIn(scratch, { ask }).admit('rm -rf src')
  shell(scratch, 'rm -rf src')
  undo(scratch, '--yes')
  expect(scratch.read('src/late.ts')).toBe('typed meanwhile')
})

test('a state folder that cannot be written costs no verdict', () => {
  const scratch = project()
  const agent = agentIn(scratch, { env: { JACKLINE_HOME: path.join(scratch.home, 'app.db/state') } })
  expect(agent.prompt()).toContain('no checkpoint was taken')
  expect(agent.run('echo x > draft.txt')).toMatchObject({ verdict: 'pass', toUser: undefined })
  expect(agent.run('rm draft.txt').verdict).toBe('hold')
})

test('eight conversations at once each get a whole snapshot', async () => {
  const scratch = project()
  const names = Array.from({ length: 8 }, (_, at) => `lot${at}`)
  scratch.write(UNATTENDED)
  for (const name of names)
    scratch.write(Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`${name}/${at}`, name.repeat(at + 1)])))
  const before = treeOf(scratch.project)
  const answers = names.map(
    (name) =>
      new Promise((resolve) => {
        const event = { session_id: name, cwd: scratch.project, tool_input: { command: `rm -r ${name}` } }
        execFile(process.execPath, [JACKLINE, 'hook'], { env: scratch.env }, (_, stdout) => resolve(stdout)).stdin.end(
          JSON.stringify(event),
        )
      }),
  )
  const saved = (await Promise.all(answers)).map((answer) => /jackline undo (\w{8})/.exec(answer)?.[1] ?? answer)
  shell(scratch, 'rm -r lot?')
  for (const id of saved) undo(scratch, id, '--yes')
  expect(treeOf(scratch.project)).toEqual(before)
  expect(JSON.parse(jackline(scratch, ['log', '--json']).stdout).filter(({ event }) => event === 'hold')).toHaveLength(
    8,
  )
})

test('a snapshot with any of its files damaged is refused before anything is touched', async () => {
  const scratch = project()
  await coreIn(scratch).admit(COMMAND)
  shell(scratch, COMMAND)
  const after = everythingIn(scratch)
  const flipped = (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte))
  const stored = ['snapshots', 'parts'].flatMap((folder) =>
    fs.readdirSync(stateOf(scratch, folder)).map((name) => stateOf(scratch, folder, name)),
  )
  expect(stored).toHaveLength(5)
  for (const file of stored) {
    const bytes = fs.readFileSync(file)
    for (const damaged of [flipped(bytes), bytes.subarray(0, 100), '']) {
      fs.writeFileSync(file, damaged)
      expect(jackline(scratch, ['undo', '--yes'])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/^jackline: snapshot \w+ is damaged: .*\n$/),
      })
    }
    fs.writeFileSync(file, bytes)
  }
  expect(everythingIn(scratch)).toEqual(after)
})

describe('a restore never writes through a link that was put', () => {
  async function restoreAfter(command, trap) {
    const scratch = project()
    await coreIn(scratch).admit(command)
    shell(scratch, `${command}; ${trap}`)
    const outside = treeOf(path.join(scratch.home, 'Documents'))
    const result = jackline(scratch, ['undo', '--yes'])
    expect(treeOf(path.join(scratch.home, 'Documents'))).toEqual(outside)
    return { scratch, ...result }
  }

  test.each([
    ['at a file', 'rm src/app.ts', 'ln -s ../../Documents/thesis.txt src/app.ts'],
    ['at a file, as a hard link', 'rm src/app.ts', 'ln ../Documents/thesis.txt src/app.ts'],
    ['at a saved folder', 'rm -r src', 'ln -s ../Documents src'],
  ])('%s', async (_name, command, trap) => {
    const { scratch, status } = await restoreAfter(command, trap)
    expect([status, scratch.read('src/app.ts')]).toEqual([0, expect.stringContaining('uncommitted work')])
  })

  test('at a folder above', async () => {
    const { status, stderr } = await restoreAfter('rm src/app.ts', 'rm -r src; ln -s ../Documents src')
    expect([status, stderr]).toEqual([2, expect.stringContaining('src is now a link, so nothing was changed')])
  })

  test('above a file that it would remove', async () => {
    const scratch = project()
    shell(scratch, 'echo x > docs/thesis.txt; git add docs; git commit -qm x docs; rm docs/thesis.txt')
    await coreIn(scratch).admit('git reset --hard')
    shell(scratch, 'git reset --hard; rm -r docs; ln -s ../Documents docs')
    undo(scratch, '--yes')
    expect(scratch.read('../Documents/thesis.txt')).toBe('only copy\n')
  })
})

test('a restore that cannot save what it would overwrite changes nothing', async () => {
  const scratch = project()
  await coreIn(scratch).admit('rm notes.txt')
  scratch.write({ 'notes.txt': 'newer' })
  const host = () => ({ rename: () => Promise.reject(new Error('ENOSPC')) })
  await expect(coreIn(scratch, { host }).undo()).rejects.toThrow('ENOSPC')
  expect(scratch.read('notes.txt')).toBe('newer')
})
