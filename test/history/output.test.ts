// Whatever a transcript holds, it reaches a terminal or a page as redacted text.

import fs from 'node:fs'
import { expect, test } from 'vitest'
import { drawn, residue } from '../../harness/secrets.ts'
import { table } from '../../src/core/history/table.ts'
import { columnsOf, textOf } from '../../src/core/text/line.ts'
import { history } from './support.ts'

const HOSTILE = '</title></svg><script>alert(1)</script><img src=x onerror="alert(1)">\x1b[2J\x9b2J\u202e'

function everyOutput({ run, scratch }) {
  const terminal = [
    ['score', '--all'],
    ['replay'],
    ...['session', 'project', 'model'].map((by) => ['usage', '--by', by]),
  ]
    .flatMap((args) => [run(args), run([...args, '--json'])])
    .map(({ stdout, stderr, status }) => (status === 0 ? stdout + stderr : expect.fail(stderr)))
  const pages = [
    ['score', '--all'],
    ['usage', '--by', 'model'],
  ].map((args) => {
    run([...args, '--html', 'page.html'])
    return scratch.read('page.html')
  })
  return { terminal, pages }
}

test('markup and terminal codes stay text', () => {
  const made = history()
  const one = made.talk('<b>\x1b[1m', undefined, `/work/${HOSTILE}`)
  made.keep(one.run(`git reset --hard '${HOSTILE}'`).edit(`${HOSTILE}.ts`).say(HOSTILE, { model: HOSTILE }))
  const { terminal, pages } = everyOutput(made)
  for (const text of [...terminal, ...pages])
    expect([...'\x1b\x9b\u202e'].filter((code) => text.includes(code))).toEqual([])
  for (const page of pages) {
    expect(page).toContain('&#60;script&#62;')
    expect(page).not.toMatch(/<script|<img|<link|url\(|https?:/)
  }
})

test('no output and no stored file has a secret, even one that only a later line gives away', () => {
  const made = history()
  const [token, bare, short] = [`ghp_${drawn('token', 36)}`, drawn('bare'), drawn('short', 9)]
  const one = made
    .talk()
    .run(`git push -f https://dev:${token}@example.invalid/app ${'x'.repeat(40)} ${token} ${'y'.repeat(90)}`)
    .run(`rm -rf ${bare} ${short}`)
    .edit(`${token}.ts`)
    .run('cat .env', `API_KEY=${bare}\nDB_PASSWORD=${short}\n`)
  made.keep(one.say(`Done with ${bare}.`, { model: token }))
  const { terminal, pages } = everyOutput(made)
  const state = `${made.scratch.home}/.local/state/jackline/usage`
  const stored = fs.readdirSync(state).map((name) => fs.readFileSync(`${state}/${name}`, 'latin1'))
  const all = [...terminal, ...pages, ...stored].join('\n')
  expect(all).toContain('rm -rf ‹hidden: API_KEY›')
  expect([token, bare, short].map((secret) => residue(secret, all))).toEqual([undefined, undefined, undefined])
})

test('a page has its trends, and a timeline for each conversation', () => {
  const { talk, keep, run, scratch } = history()
  keep(talk('one').prompt().edit().say())
  keep(talk('two', '2027-01-06').prompt().fail('npm test'))
  const charts = (...args) => {
    expect(run([...args, '--html', 'page.html']).status).toBe(0)
    expect(scratch.read('page.html')).not.toMatch(/NaN|undefined|Infinity/)
    return [...scratch.read('page.html').matchAll(/aria-label="(.*?)"/g)].map(([, name]) => name).join(', ')
  }
  expect(charts('usage')).toBe('Cost per day, Requests per day, Cache hits per day, Timeline, Timeline')
  expect(charts('usage', '--until', '2020-01-01')).not.toContain('Timeline')
  expect(charts('score', '--recent', '2')).toBe(
    'Score per conversation, Tokens per conversation, Context, Prompts, Tests, Context, Prompts, Edits, Points lost',
  )
})

test('a table lines up wide letters, and gives way in a narrow terminal', () => {
  const columns = [
    { title: 'Name', shrinksTo: 6 },
    { title: 'Note', isOptional: true },
    { title: 'N', isNumber: true },
  ]
  const rows = [
    ['日本語のプロジェクト', 'a note', '7'],
    ['app', '', '120'],
  ]
  expect(table(columns, rows, Infinity).map(columnsOf)).toEqual([33, 33, 33])
  expect(table(columns, rows, 14).map(textOf)).toEqual(['Name         N', '日本語の…    7', 'app        120'])
})
