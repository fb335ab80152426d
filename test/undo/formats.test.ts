// `samples/1` is a state folder that format 1 wrote. It is never regenerated: every later release must open it.

import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { isTrusted } from '../../src/core/policy/trust.ts'
import { allow } from '../../src/core/state/allowances.ts'
import { readLog } from '../../src/core/state/log.ts'
import { State } from '../../src/core/state/state.ts'
import { restore } from '../../src/core/undo/restore.ts'
import { listSnapshots, openSnapshot } from '../../src/core/undo/store.ts'
import { Conversation } from '../../src/core/work/conversation.ts'
import { readJournals } from '../../src/core/work/journal.ts'
import { Workplace } from '../../src/core/workplace.ts'
import { inspectFrom } from '../../src/node/inspect.ts'
import { PLATFORM } from '../../src/node/node-host.ts'
import { writingHost } from '../../src/node/writing-host.ts'
import { stateOf, treeOf, undo } from '../support/agent.ts'
import { jackline } from '../support/guard.ts'

async function sample() {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  fs.cpSync(path.join(import.meta.dirname, 'samples/1'), stateOf(scratch), { recursive: true })
  let timeMs = 0
  const state = await State.find({ ...writingHost(scratch.env), now: () => timeMs }, PLATFORM)
  const listed = await listSnapshots(state)
  timeMs = listed[0].timeMs
  const snapshots = await Promise.all(listed.map((one) => openSnapshot(state, one)))
  return { scratch, state, snapshots, where: { cwd: scratch.project, project: scratch.project, platform: PLATFORM } }
}

test.each([
  ['rm -r src', { 'src/app.ts': 'edited\n', 'src/link': 'edited\n' }],
  ['checkpoint', { 'notes.txt': 'notes\r\n', 'src/app.ts': 'edited\n' }],
  ['turn', { 'notes.txt': 'notes\r\n' }],
  ['undo', { 'src/app.ts': 'in the way\n' }],
])('the snapshot %j gives its files back', async (name, files) => {
  const { scratch, snapshots } = await sample()
  undo(scratch, snapshots.find(({ kind, command }) => kind === name || command === name).id, '--to', '.', '--yes')
  expect(Object.fromEntries(Object.keys(files).map((file) => [file, scratch.read(file)]))).toEqual(files)
})

test('a snapshot gives its commits and stashes back', async () => {
  const { scratch, state, snapshots, where } = await sample()
  const snapshot = snapshots.find(({ repositories }) => repositories.length > 0)
  scratch.git('init', '-b', 'main')
  const repositories = snapshot.repositories.map((saved) => ({
    ...saved,
    root: scratch.project,
    gitDir: `${scratch.project}/.git`,
  }))
  await restore({ ...snapshot, repositories }, { paths: [] }, true, await Workplace.open(state, where, {}, 60_000))
  expect([scratch.git('show', 'idea:idea.txt'), scratch.git('show', 'stash:idea.txt')]).toEqual([
    'committed',
    'stashed',
  ])
})

test('the log, the turns, the calls and a refusal open', async () => {
  const { state, where } = await sample()
  const log = await readLog(state)
  expect(log.map(({ event, answer }) => answer ?? event)).toEqual([
    'unattended',
    'undo',
    'unattended',
    'refused',
    'vanish',
  ])
  expect(await allow(state, log[3].code)).toMatchObject({ command: 'crontab -r' })
  const conversation = new Conversation('sample', state, where, {})
  expect(await conversation.turns()).toMatchObject([
    { project: '/srv/example', isOpen: false, checkpoint: { isTaken: true } },
  ])
  const { windows, sightings } = (await readJournals(state, conversation.key, 0)).get(conversation.key)
  expect([windows[0].toMs > windows[0].fromMs, sightings[0]]).toMatchObject([
    true,
    { path: '/srv/example/draft.txt', modifiedMs: null },
  ])
})

test.each([
  ['guard.unattended = "save"\n', true],
  ['guard.unattended = "refuse"\n', false],
])('with the policy %j, that the project is trusted is %s', async (policy, expected) => {
  const { scratch } = await sample()
  scratch.write({ '.claude/agent-guard.toml': policy })
  // The sample's project is read from the scratch one.
  const real = writingHost(scratch.env)
  const moved = (look) => (file) => look(file.replace('/srv/example', scratch.project))
  const host = { ...real, stat: moved(real.stat), read: moved(real.read), realPath: moved(real.realPath) }
  const inspection = await inspectFrom([scratch.project], scratch.project, host, 60_000)
  expect(await isTrusted('/srv/example', inspection)).toBe(expected)
})

test('a snapshot in a newer format is refused by name, and left as it is', async () => {
  const { scratch, snapshots } = await sample()
  const file = stateOf(
    scratch,
    'snapshots',
    fs.readdirSync(stateOf(scratch, 'snapshots')).find((name) => name.includes(snapshots[0].id)),
  )
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version":1', '"version":2'))
  const before = treeOf(stateOf(scratch))
  expect(jackline(scratch, ['undo', snapshots[0].id, '--yes']).stderr).toContain(
    'has format 2, which needs a newer Jackline',
  )
  expect(treeOf(stateOf(scratch))).toEqual(before)
})
