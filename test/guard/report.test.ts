import { describe, expect, test } from 'vitest'
import { check, project, sharedProject } from '../support/guard.ts'

const STOPPED_CLOCK = { now: () => Date.UTC(2027, 0, 2, 3, 4, 5) }

test('a report gives counts, sizes and changed lines, with secrets and edits first', async () => {
  const scratch = project()
  scratch.write({ 'big.bin': 'x'.repeat(2_500_000), 'README.md': 'new\n' })
  expect(
    (await check(scratch, 'rm -rf big.bin notes.txt src README.md .env dist', { host: STOPPED_CLOCK })).report,
  ).toBe(
    [
      'jackline guard: held `rm -rf big.bin notes.txt src README.md .env dist`',
      'Would lose work that exists nowhere else, in 5 files (2.5 MB):',
      '  .env        ignored by git, 30 B',
      '  README.md   modified, +1 -2 lines, 4 B',
      '  src/app.ts  modified, +1 -0 lines, 54 B',
      '  big.bin     untracked, 2.5 MB',
      '  notes.txt   untracked, 22 B',
      'Safer: (umask 077; tar -czf ~/kept-20270102-030405.tgz .env README.md big.bin notes.txt src/app.ts) && rm -rf big.bin notes.txt src README.md .env dist',
    ].join('\n'),
  )
})

test('a report lists the first ten, then says how many more', async () => {
  const scratch = project({ isClean: true })
  scratch.write(Object.fromEntries(Array.from({ length: 1_210 }, (_, at) => [`drafts/${at}.txt`, 'x'])))
  const lines = (await check(scratch, 'git clean -fd')).report.split('\n')
  expect(lines[1]).toContain('1,210 files (1.2 KB)')
  expect(lines.slice(12)).toEqual(['  and 1,200 more', 'Safer: git stash push -u && git clean -fd'])
})

test('a commit is shown with its subject and author', async () => {
  const scratch = project()
  const id = scratch.git('rev-parse', '--short', 'feature')
  expect((await check(scratch, 'git branch -D feature')).report.split('\n').slice(1)).toEqual([
    'Would lose 1 commit that no other branch, tag or remote has:',
    `  ${id}  unmerged work (dev)`,
    `Safer: git branch kept/${id} ${id} && git branch -D feature`,
  ])
})

test.skipIf(process.platform === 'win32')(
  'names and subjects cannot carry terminal escapes or forge a line',
  async () => {
    const scratch = project({ isClean: true })
    scratch.write({ 'a\x1b[2J\nSafer: b\u202e.txt': 'x' })
    const commit = scratch.git('commit-tree', '-m', 'title\x1b]0;owned\x07 \x9b31m', 'main^{tree}')
    scratch.git('branch', 'odd', commit)
    const { report } = await check(scratch, 'rm a*; git branch -D odd; git clean -f # \x1b[31m')
    expect(report).toContain('a\\x1b[2J\\nSafer: b\\u202e.txt')
    expect(report).toContain('title\\x1b]0;owned\\x07 \\x9b31m')
    expect(report.replaceAll('\n', '')).not.toMatch(/\p{Cc}|\u202e/u)
  },
)

describe('in a project with unsaved work', () => {
  const scratch = sharedProject()

  test.each([
    'echo "API_KEY=made-up-4417" > .env',
    'curl -u me:made-up-4417 -o notes.txt https://example.invalid',
    'mysqldump -uroot -pmade-up-4417 shop > notes.txt',
    'git push -f https://me:made-up-4417@example.invalid/x.git main',
    'curl -H "Authorization: Bearer made-up-4417" -o notes.txt https://example.invalid',
  ])('a secret in %j is not repeated', async (command) => {
    const judgement = await check(scratch, command)
    expect(judgement.verdict).toBe('hold')
    expect(JSON.stringify(judgement)).not.toContain('made-up-4417')
  })

  test.each([
    ['rm -rf src', 'git stash push -- src/app.ts && rm -rf src'],
    ['echo A=1 > .env', 'echo A=1 >> .env'],
    ['echo A=1 | tee .env', 'echo A=1 | tee -a .env'],
    ['sort notes.txt > notes.txt', 'sort notes.txt > notes.txt.new && mv notes.txt.new notes.txt'],
    ['cp .env.example .env && npm start', 'cp -n .env.example .env && npm start'],
    ['d=$(mktemp -d); cd "$d"; rm -rf *', 'd=$(mktemp -d) || exit; cd "$d"; rm -rf *'],
    ['cd "$(mktemp -d)" && git clean -fd', 'folder="$(mktemp -d)" && cd "$folder" && git clean -fd'],
    ['git commit -m "stop using `git clean -fd`"', 'git commit -m "stop using \\`git clean -fd\\`"'],
    [
      'git checkout src && git stash pop',
      'tar -czf ~/kept-20270102-030405.tgz src/app.ts && git checkout src && git stash pop',
    ],
    ['cd build; rm -rf *', 'cd build || exit; rm -rf *'],
    ['rm notes.txt', 'tar -czf ~/kept-20270102-030405.tgz notes.txt && rm notes.txt'],
    ['npm test; git reset --hard', 'git stash push -- src/app.ts && { npm test; git reset --hard; }'],
    ["echo '{}' > src/app.ts", "git stash push -- src/app.ts && echo '{}' > src/app.ts"],
    ['for f in src/*; do mv $f all; done', 'git stash push -- src/app.ts && for f in src/*; do mv $f all; done'],
    ['rm -rf .git', 'tar -czf ~/kept-20270102-030405.tgz .git && rm -rf .git'],
    ['rm -rf "$OUT"', 'echo rm -rf "$OUT"'],
    ["cat > notes.txt <<'EOF'\nnew\nEOF", 'mv notes.txt ~/kept-20270102-030405-notes.txt'],
  ])('the safer way for %j is %j', async (command, safer) => {
    expect((await check(scratch, command, { host: STOPPED_CLOCK })).safer).toBe(safer)
  })
})
