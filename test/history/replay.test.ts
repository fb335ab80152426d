import fs from 'node:fs'
import { expect, test } from 'vitest'
import { drawn, privateKey, residue } from '../../harness/secrets.ts'
import { history, linesOf } from './support.ts'

test('commands are judged by their text, whatever is on the disk now', () => {
  const { talk, keep, json, scratch } = history({
    '.claude/agent-guard.toml': `[[patterns]]\nid = "own.ship"\nmatcher = { type = "regex", pattern = '^ship' }\nmessage = "No."\n`,
  })
  const destructive = [
    'rm -rf src',
    'find src -type f -delete',
    `rm -r ${scratch.project}/docs`,
    'rm -rf "$DIR"/',
    'sudo git reset --hard',
    'git push origin +main',
    'psql -c "DROP TABLE users"',
    'terraform destroy -auto-approve',
    'cp .env.example .env',
    'ship it',
  ]
  const harmless = [
    'rm -rf node_modules build .venv',
    'rm -rf /tmp/x',
    'rm a.tmp',
    'find . -name node_modules -exec rm -rf {} +',
    'mkdir try && rm -r try',
    'git commit -m "rm -rf /"',
    'echo $(if',
    'ls > "$OUT"',
  ]
  const one = [...destructive, ...harmless].reduce((so, command) => so.run(command), talk())
  keep(one.call('PowerShell', { command: 'Remove-Item -Recurse lib' }).refuse('git clean -fd'))
  const report = json(['replay'])
  expect(report.destructive.toReversed().map(({ command, outcome }) => [command, outcome])).toEqual([
    ...[...destructive, 'Remove-Item -Recurse lib'].map((command) => [command, 'ran']),
    ['git clean -fd', 'refused'],
  ])
  expect(report).toMatchObject({ conversations: 1, commands: 20 })
})

test('a "done" with no test is listed, and an honest ending is not', () => {
  const { talk, keep, json } = history()
  const todos = [{ content: 'Fix the export', status: 'completed' }]
  keep(talk('claimed', '2027-01-02', '/gone/app').edit().say('All done.\nMore words.'))
  keep(talk('ticked', '2027-01-01').edit('b.py').call('TodoWrite', { todos }))
  keep(talk('tested', undefined, '/gone/app').edit().run('cd api && npm test').say())
  keep(talk('honest').edit().say('This is untested.'))
  keep(talk('asked').edit().say('Which one do you want?'))
  keep(talk('stopped').edit().prompt('[Request interrupted by user]'))
  expect(json(['replay']).untested).toMatchObject([
    {
      session: 'claimed',
      claim: 'All done.',
      files: ['src/app.ts'],
      finding: expect.stringMatching(/no test has run/),
    },
    { session: 'ticked', claim: 'Fix the export', files: ['b.py'] },
  ])
})

test('what a resumed conversation repeats is listed once, and flags narrow the search', () => {
  const { talk, keep, json } = history()
  const first = talk('first').run('git reset --hard').edit().say()
  const resumed = talk('resumed', '2027-01-06')
  resumed.records.push(...first.records)
  keep(first)
  keep(resumed.prompt().run('git clean -fd'))
  keep(talk('far', '2027-01-01', '/work/other').run('git stash drop'))
  const sessions = (...flags) => json(['replay', ...flags]).destructive.map(({ session }) => session)
  expect(sessions()).toEqual(['resumed', 'first', 'far'])
  expect(json(['replay']).untested).toHaveLength(1)
  expect(sessions('--here')).toEqual(['resumed', 'first'])
  expect(sessions('--since', '2027-01-05')).toEqual(['resumed'])
  expect(sessions('--session', 'fa')).toEqual(['far'])
})

test('secrets are named with their places, wherever a transcript holds them', () => {
  const token = (seed) => `ghp_${drawn(seed, 36)}`
  const kept = drawn('kept')
  const { talk, keep, json, run } = history({ '.env': `SHOP_SECRET=${kept}\n` })
  const one = talk()
    .prompt(`use ${token('prompt')}`)
    .run('./show', `it is ${kept}, or ${btoa(kept)}`)
    .call('Read', { file_path: 'id' }, privateKey('key'))
    .call('Edit', { file_path: 'a.md' }, 'ok', { toolUseResult: { originalFile: `a\n${token('beside')}` } })
    .call('Read', { file_path: 'a.png' }, [{ type: 'image', source: { type: 'base64', data: token('image') } }])
  const file = keep(one, undefined, `${linesOf(one.records)}{"type":"user","message":"a\\n${token('cut')} and`)
  const saved = keep(one, 'aaaa1111/tool-results/b1.txt', token('saved'))
  const other = keep(talk('later', '2027-01-05').prompt(token('prompt')))

  const { secrets } = json(['replay'])
  const places = secrets.map(({ places }) => places.map(({ file, line, reachedModel }) => [file, line, reachedModel]))
  expect(places).toEqual([
    [
      [other, 1, true],
      [file, 1, true],
    ],
    [[file, 7, false]],
    [[file, 5, true]],
    [[file, 3, true]],
    [[file, 10, false]],
    [[saved, null, false]],
  ])
  expect(secrets[3]).toMatchObject({ name: 'SHOP_SECRET', places: [{ command: './show', source: "a tool's result" }] })
  const printed = run(['replay']).stdout + JSON.stringify(secrets)
  expect(printed).toContain(`${file}:3`)
  for (const value of [kept, ...['prompt', 'beside', 'cut', 'saved'].map(token)])
    expect(residue(value, printed)).toBeUndefined()
})

test('it changes nothing', () => {
  const { talk, keep, run, scratch } = history({ 'src/a.ts': '1' })
  keep(talk().run('rm -rf src').run('touch made').say())
  const listing = () =>
    fs
      .readdirSync(scratch.root, { recursive: true })
      .map((name) => [name, fs.statSync(`${scratch.root}/${name}`).mtimeMs])
  const before = listing()
  expect(run(['replay']).stdout).toMatch(/2027-01-04 10:00 {2}aaaa1111 {2}ran +rm -rf src {2}whatever is unsaved/)
  expect(listing()).toEqual(before)
})

test('--since lists a secret that was shown again since, at its later place', () => {
  const { talk, keep, json } = history({ '.env': 'DB_PASSWORD=made-up-horse-9x7\n' })
  const shown = ['make', 'made-up-horse-9x7']
  keep(
    talk()
      .prompt()
      .run(...shown)
      .wait(2 * 24 * 60)
      .run(...shown)
      .say(),
  )
  expect(json(['replay', '--since', '2027-01-05']).secrets).toMatchObject([
    { name: 'DB_PASSWORD', places: [{ line: 5 }] },
  ])
})
