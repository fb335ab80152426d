import { expect, test } from 'vitest'
import { jackline, sharedProject } from '../support/guard.ts'

const scratch = sharedProject()

test('a pass exits 0, and a hold exits 1 with its report', () => {
  expect(jackline(scratch, ['check', 'rm -rf dist'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^pass/),
  })
  expect(jackline(scratch, ['check', 'rm -rf src'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^hold {2}files\.delete\njackline guard: held `rm -rf src`\n.*\n {2}src\/app\.ts/),
  })
})

test('--json prints the verdict, the rules and the report, for the folder that --cwd names', () => {
  const { status, stdout } = jackline(scratch, [
    'check',
    '--json',
    '--shell',
    'bash',
    '--cwd',
    'src',
    'git restore app.ts',
  ])
  expect(status).toBe(1)
  expect(JSON.parse(stdout)).toEqual({
    verdict: 'hold',
    rules: ['git.checkout'],
    report: expect.stringContaining('  app.ts  modified'),
    safer: 'git stash push -- app.ts && git restore app.ts',
  })
})

test('--batch answers every line in order, holds those it cannot read, and exits 0', () => {
  const input =
    '\ufeff{"command":"ls"}\r\n\r\n{"command":"rm notes.txt","tool":"Bash"}\r\nnot json\n{"cmd":"ls"}\n{"command":"echo \u2028"}'
  const { status, stdout } = jackline(scratch, ['check', '--batch'], input)
  expect(status).toBe(0)
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { verdict: 'pass' },
    { verdict: 'hold', rules: ['files.delete'] },
    { verdict: 'hold', report: expect.stringContaining('line 4 is not valid JSON') },
    { verdict: 'hold', report: expect.stringContaining('line 5 has no text in "command"') },
    { verdict: 'pass' },
  ])
})

test.each([
  [['check'], /one command/],
  [['check', 'rm', 'notes.txt'], /in quotes/],
  [['check', '--batch', 'ls'], /stdin/],
  [['check', '--cwd', 'no-such-folder', 'ls'], /not a folder/],
  [['check', '--jsno', 'ls'], /--json/],
  [['check', '--shell', 'fish', 'ls'], /fish/],
  [['chek'], /check/],
])('%j is one line on stderr and exit 2', (args, cause) => {
  const { status, stdout, stderr } = jackline(scratch, args)
  expect({ status, stdout, lines: stderr.trim().split('\n') }).toEqual({
    status: 2,
    stdout: '',
    lines: [expect.stringMatching(cause)],
  })
})
