import { describe, expect, test } from 'vitest'
import { drawn, keyLines, privateKey } from '../../harness/secrets.ts'
import { prepareWrite } from '../../src/core/secrets/edits.ts'
import { problemsOf } from '../../src/core/secrets/overview.ts'
import { project, sharedProject } from '../support/guard.ts'
import { IN_SHELL, PASSWORD, redactorIn, SECRET_FILES, secretsIn, TOKEN } from '../support/secrets.ts'

const WORDS = 'blue-horse-battery'

async function shownWith(envFile, text, options) {
  const scratch = project()
  scratch.write({ '.env': envFile })
  return (await redactorIn(scratch, options)).redact(text)
}

// A value of words has no fragments, so only an exact reading hides it.
test.each([
  `\ufeffDB_PASSWORD=${WORDS}`,
  `A=1\r\nDB_PASSWORD=${WORDS}\r\n`,
  `A=1\rDB_PASSWORD=${WORDS}\r`,
  Buffer.from(`\ufeffDB_PASSWORD=${WORDS}\r\n`, 'utf16le'),
  `  export DB_PASSWORD = ${WORDS}  `,
  `DB_PASSWORD="${WORDS}" # "old" one`,
  `DB_PASSWORD='${WORDS}'`,
  `DB_PASSWORD=\`${WORDS}\``,
  `DB_PASSWORD=“${WORDS}”`,
  `DB_PASSWORD=${WORDS} # rotate`,
  `DB_PASSWORD=${WORDS}#rotate`,
  `DB_PASSWORD: ${WORDS}`,
  `DB_PASSWORD="${WORDS}`,
  `# DB_PASSWORD=${WORDS}\nDB_PASSWORD=another-one-now`,
  `TITLE="open\nDB_PASSWORD=${WORDS}\nNAME="x"`,
  `not a setting\nBANNER="one\ntwo"\ndbPassword=${WORDS}`,
  `DB_PASSWORD2=${WORDS}`,
  `MNEMONIC=${WORDS}`,
  `DB_PASSWORD=another-one-now # old: ${WORDS}`,
  `DATABASE_URL=mysql://app:${WORDS.replace('-', '%2D')}@db/shop`,
])('the value is hidden after %j', async (envFile) => {
  expect(await shownWith(envFile, `sent ${WORDS}.`)).toMatch(/^sent ‹hidden: \w+›\.$/)
})

test.each([
  ['SSH_KEY_PATH=/home/dev/.ssh/id_ed25519', '/home/dev/.ssh/id_ed25519'],
  ['POSTGRES_PASSWORD=postgres', 'postgres'],
  ['DB_USER=shopadmin\nDB_PASSWORD=shopadmin', 'shopadmin'],
  ['TOKEN_TTL=86400000', '86400000'],
  ['AUTH_PROVIDER=google-oauth', 'google-oauth'],
  ['TOKEN_URL=https://login.example.com/oauth/token', 'https://login.example.com/oauth/token'],
  ['SORT_KEY=created_at', 'created_at'],
  ['S3_KEY=exports/daily.csv', 'exports/daily.csv'],
  ['SECRET_REGION=eu-west-1', 'eu-west-1'],
  ['KMS_KEY_ID=alias/shop-prod', 'alias/shop-prod'],
  ['PASSWORD_HASHER=pbkdf2_sha256', 'pbkdf2_sha256'],
  [`STRIPE_PRO=price_${TOKEN}`, `price_${TOKEN}`],
  ['PW=1234567', '1234567'],
  [`ACCOUNT_ID=${TOKEN}`, TOKEN],
  [`NEXT_PUBLIC_MAPS_KEY=${TOKEN}`, TOKEN],
  ['MAX_TOKENS=12345678\nTOKENIZER_PATH=models/cl100k', '12345678 models/cl100k'],
  [`DATABASE_URL=postgres://app:${PASSWORD}@db.internal.test/shop`, 'db.internal.test/shop'],
])('after %j, %j stays', async (envFile, text) => {
  expect(await shownWith(envFile, text)).toBe(text)
})

test.each([
  ['API_KEYS=abc,', drawn('listed', 20)],
  ['DB_CREDS=', drawn('creds', 20)],
  ['DB_PASSWORD=', 'blue.tiger.moon'],
  ['RPC_URL=https://node.test/v2/', drawn('rpc')],
])('what follows %j is hidden', async (head, value) => {
  expect(await shownWith(head + value, value)).toMatch(/^‹hidden: \w+›$/)
})

test('the quote that opens a value of many lines is no part of it', async () => {
  const file = `K_SECRET="${drawn('one')}\n${drawn('two')}"`
  expect(await shownWith(file, file)).toBe('K_SECRET="‹hidden: K_SECRET›"')
})

test('secretKeys and identifierKeys overrule the names', async () => {
  const options = { secretKeys: 'LICENCE, SEED', identifierKeys: 'KMS_KEY_ID' }
  const [file, text] = [`SEED=${WORDS}\nKMS_KEY_ID=${TOKEN}`, `${WORDS} ${TOKEN}`]
  expect(await shownWith(file, text)).toBe(`${WORDS} ‹hidden: KMS_KEY_ID›`)
  expect(await shownWith(file, text, { options })).toBe(`‹hidden: SEED› ${TOKEN}`)
})

test('a bad line is named by its number, and what it holds is hidden too', async () => {
  const scratch = project()
  scratch.write({ '.env': `A=1\nAPI_TOKEN ${TOKEN}\nB="open\n` })
  const keyring = await (await secretsIn(scratch)).keyring()
  expect(problemsOf(keyring)).toEqual(['.env, lines 2, 3: not NAME=value. The rest is protected'])
  expect(keyring.redactor.redact(TOKEN)).toBe('‹hidden: line 2›')
})

describe('values are known from', () => {
  const scratch = sharedProject({}, ({ write }) =>
    write({
      ...SECRET_FILES,
      '../.env': `UP_TOKEN=${drawn('up')}`,
      'apps/web/.env.test': `KEY_PEM="${privateKey('pem')}"`,
    }),
  )
  test.each([
    ['the environment', IN_SHELL],
    ['a folder above', drawn('up')],
    ['a folder below', drawn('api')],
    ['a value of many lines', keyLines('pem')[7]],
    ['an SSH key', keyLines('work')[12]],
    ['a service account', keyLines('account')[3]],
    ["AWS's credentials", drawn('aws', 40)],
    ['.pgpass', drawn('pgpass')],
    ['.netrc', drawn('netrc')],
    ['a file of secrets', drawn('billing')],
  ])('%s', async (_, value) => {
    expect((await redactorIn(scratch)).redact(value)).toMatch(/^‹hidden: [^›]+›$/)
  })
})

describe('markers', () => {
  const [A, B] = [drawn('first'), drawn('second')]
  const FILE = `db:\n  password: ${A}\nmail:\n  password: ${B}\nnote: starts with ${TOKEN.slice(0, 10)}\n`
  const scratch = sharedProject({}, ({ write }) =>
    write({ '.env': SECRET_FILES['.env'], 'app.yml': FILE, 'windows.yml': FILE.replaceAll('\n', '\r\n') }),
  )
  const prepared = async (tool, input) =>
    prepareWrite(tool, { file_path: 'app.yml', ...input }, await secretsIn(scratch))

  test('all go back in a whole file, a fragment as that fragment', async () => {
    const masked = (await redactorIn(scratch)).redact(FILE)
    expect(masked).toMatch(/password›\n.*password #2›\n.*API_TOKEN \(part\)›/s)
    expect((await prepared('Write', { content: `${masked}more: 1\n` })).input.content).toBe(`${FILE}more: 1\n`)
  })

  test.each(['app.yml', 'windows.yml'])('are told apart by the text around them in %s', async (file_path) => {
    const edit = {
      file_path,
      old_string: 'mail:\n  password: ‹hidden: password›',
      new_string: 'smtp:\n  password: ‹hidden: password›',
    }
    expect((await prepared('Edit', edit)).input).toMatchObject({
      old_string: `mail:\n  password: ${B}`,
      new_string: `smtp:\n  password: ${B}`,
    })
  })

  test.each([
    ['Edit', { old_string: 'password: ‹hidden: password›', new_string: 'pw: ‹hidden: password›' }, 'fits several'],
    ['Edit', { old_string: 'db:', new_string: 'token: ‹hidden: API_TOKEN›' }, 'does not hold it'],
    ['Write', { file_path: 'new.yml', content: '‹hidden: password›' }, 'does not hold it'],
    ['Bash', { command: 'echo ‹hidden: API_TOKEN› > copy' }, 'only a mask'],
    ['mcp__files__write_file', { content: '‹hidden: API_TOKEN›' }, 'only a mask'],
  ])('%s %j is refused', async (tool, input, reason) => {
    expect((await prepared(tool, input)).refusal).toContain(reason)
  })

  test('can be spoken of', async () => {
    expect(await prepared('Write', { content: 'A value is shown as ‹hidden: NAME›.' })).toEqual({})
  })

  test.each([
    ['docs/api.md', 'write the value of API_TOKEN into docs/api.md, which git would track'],
    ['dist/settings.json', undefined],
    ['../notes.md', undefined],
  ])('the value itself, written to %s, is held: %s', async (file_path, what) => {
    expect((await prepared('Write', { file_path, content: `Send x-key: ${TOKEN}` })).risk?.what).toBe(what)
  })
})
