import fs from 'node:fs'
import { expect, test } from 'vitest'
import { DAY_MS } from '../../src/core/text/time.ts'
import { shell, stateOf, undo } from '../support/agent.ts'
import { coreIn } from '../support/gate.ts'
import { project } from '../support/guard.ts'

const kinds = (scratch) => undo(scratch, '--list', '--json').map(({ kind, command }) => command ?? kind)
const after = (scratch, days, options) =>
  coreIn(scratch, { options, host: () => ({ now: () => Date.now() + days * DAY_MS }) })
const fill = (scratch, name, letter = 'x', bytes = 300_000) => scratch.write({ [name]: letter.repeat(bytes) })

test('a snapshot goes after fourteen days, with its parts and what a killed process left', async () => {
  const scratch = project()
  await after(scratch, 0).admit('rm notes.txt')
  fs.writeFileSync(stateOf(scratch, 'parts', 'deadbeef-0.tar'), 'half')
  await after(scratch, 13).admit('rm .env')
  expect(kinds(scratch)).toEqual(['rm .env', 'rm notes.txt'])
  const { snapshot } = await after(scratch, 28).admit('rm src/app.ts')
  expect(kinds(scratch)).toEqual(['rm src/app.ts'])
  expect(fs.readdirSync(stateOf(scratch, 'parts')).sort()).toEqual(Object.keys(snapshot.parts).sort())
})

test('a checkpoint keeps the archives that it shares with one that expired', async () => {
  const scratch = project()
  shell(scratch, 'touch -t 202601010000 notes.txt .env src/app.ts')
  await after(scratch, -15).startTurn()
  const conversation = await after(scratch, 0).startTurn()
  expect(kinds(scratch)).toEqual(['checkpoint'])
  shell(scratch, 'rm notes.txt')
  await conversation.endTurn()
  undo(scratch, '--yes')
  expect(scratch.read('notes.txt')).toBe('only copy of my notes\n')
})

test('checkpoints never push out a loss', async () => {
  const scratch = project()
  const core = coreIn(scratch, { options: { storeLimitMb: 0.5 } })
  fill(scratch, 'lost.bin')
  await core.admit('rm lost.bin')
  shell(scratch, 'rm lost.bin')
  for (const [at, letter] of [...'abc'].entries()) {
    fill(scratch, 'data.bin', letter, 300_000 + at)
    await core.startTurn()
  }
  expect(kinds(scratch)).toEqual(['checkpoint', 'rm lost.bin'])
  undo(scratch, '--yes')
  expect(scratch.read('lost.bin')).toHaveLength(300_000)
})

test('in a full store, a new loss pushes out the oldest losses, but not the checkpoint in use', async () => {
  const scratch = project()
  const core = coreIn(scratch, { options: { storeLimitMb: 0.8 } })
  fill(scratch, 'a')
  await core.admit('rm a')
  await core.startTurn()
  fill(scratch, 'b')
  await core.admit('rm b')
  expect(kinds(scratch)).toEqual(['rm b', 'checkpoint', 'rm a'])
  fill(scratch, 'c')
  await core.admit('rm c')
  expect(kinds(scratch)).toEqual(['rm c', 'rm b', 'checkpoint'])
})

test('a snapshot past its time is not removed while it is restored', async () => {
  const scratch = project()
  await after(scratch, -20).admit('rm notes.txt')
  scratch.write({ 'notes.txt': 'newer' })
  undo(scratch, '--yes')
  expect(scratch.read('notes.txt')).toBe('only copy of my notes\n')
})
