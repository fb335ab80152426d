import { expect, test } from 'vitest'
import { drawn } from '../../harness/secrets.ts'
import { prepareWrite } from '../../src/core/secrets/edits.ts'
import { sharedProject } from '../support/guard.ts'
import { secretsIn } from '../support/secrets.ts'

const [A, B] = [drawn('first'), drawn('second')]
const MARKER = '‹hidden: password›'
const scratch = sharedProject({}, ({ write }) =>
  write({
    '.env': `DB_NAME=shop\nDB_PASSWORD=shop-${drawn('third')}\n# API_KEY=${drawn('old')}\nAPI_KEY=${drawn('new')}\n`,
    'app.yml': `dev:\n  password: ${A}\nprod:\n  password: ${B}\n`,
  }),
)
const prepared = async (tool, input) => prepareWrite(tool, input, await secretsIn(scratch))

test('two values that were shown under one marker keep their places', async () => {
  const text = (name, a, b) => `  password: ${a}\n${name}:\n  password: ${b}`
  const edit = {
    file_path: 'app.yml',
    old_string: text('prod', MARKER, MARKER),
    new_string: text('live', MARKER, MARKER),
  }
  expect((await prepared('Edit', edit)).input.new_string).toBe(text('live', A, B))
  expect((await prepared('Edit', { ...edit, new_string: `  password: ${MARKER}` })).refusal).toContain('more than one')
})

test('a marker whose line and number disagree is refused', async () => {
  expect((await prepared('Write', { file_path: '.env', content: 'API_KEY=‹hidden: API_KEY›\n' })).refusal).toContain(
    'fits several',
  )
})

test.each([
  ['shop', expect.stringContaining('the inside of ‹hidden: DB_PASSWORD›')],
  ['DB_', undefined],
])('replacing every %j leaves the hidden values whole', async (old_string, refusal) => {
  expect(
    (await prepared('Edit', { file_path: '.env', old_string, new_string: 'x', replace_all: true })).refusal,
  ).toEqual(refusal)
})

test.each([
  ['mcp__db__create_record', true],
  ['mcp__db__search_records', false],
])('a marker given to %s is refused: %s', async (tool, isRefused) => {
  expect((await prepared(tool, { value: MARKER })).refusal !== undefined).toBe(isRefused)
})
