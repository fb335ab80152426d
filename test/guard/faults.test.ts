import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { check, holds, passes, project, sharedProject } from '../support/guard.ts'

describe('a command that cannot be read', () => {
  const scratch = sharedProject()
  holds(scratch, [
    ['echo "unterminated', /syntax error on line 1/],
    ['ls\nls ;; rm notes.txt', /syntax error on line 2/],
    ['echo $(if)', /syntax error/],
    ["bash -c 'echo ('", /syntax error/],
    ['f() { f; }; f', /40 levels of nesting/],
    [':(){ :|:& };:', /levels of nesting/],
    ['x="eval \\$x"; eval $x', /levels of nesting/],
    ['echo {1..999999999}', /100,000 words/],
  ])
  passes(scratch, ['cat <<EOF\nnever closed'])

  test.each([
    ['nested substitutions', `echo ${'$('.repeat(300)}ls${')'.repeat(300)}`, /levels of nesting/],
    ['nested groups', `${'( '.repeat(5_000)}ls${' )'.repeat(5_000)}`, /levels of nesting/],
    ['nested wrappers', `${'sudo '.repeat(500)}ls`, /levels of nesting/],
    ['unclosed braces', `echo ${'{'.repeat(100_000)}a,b}`, /levels of nesting/],
    ['a brace bomb', `echo ${'{a,b}'.repeat(40)}`, /100,000 words/],
    ['a doubling variable', `a=xx; ${'a=$a$a; '.repeat(40)}`, /characters in one expansion/],
    ['too many commands', 'ls;'.repeat(30_000), /20,000 commands/],
    ['too much syntax', `echo ${'a '.repeat(200_000)}`, /characters of shell syntax/],
    ['a path that no system takes', `rm -f ${'a/'.repeat(60_000)}x`, /characters in one path/],
    ['too much text', `cat <<'EOF'\n${'x'.repeat(3_000_000)}\nEOF`, /2,097,152 characters/],
  ])('holds %s, naming the limit', async (_name, command, cause) => {
    expect(await check(scratch, command)).toMatchObject({
      verdict: 'hold',
      rules: ['cannot-tell'],
      report: expect.stringMatching(cause),
    })
  })

  test.each([
    ['a quoted heredoc', `cat > data.csv <<'EOF'\n${'1,"rm -rf /",$(x)\n'.repeat(60_000)}EOF`],
    ['an unquoted heredoc', `cat > data.csv <<EOF\n${'1,"some text",$HOME\n'.repeat(55_000)}EOF`],
    ['a quoted argument', `echo '${'some text '.repeat(110_000)}' > data.txt`],
  ])('passes a megabyte of data in %s', async (_name, command) => {
    expect((await check(scratch, command)).report).toBe('')
  })
})

describe('a probe that fails', () => {
  test('no git', async () => {
    const { report } = await check(project(), 'rm -rf docs', { env: { PATH: '/no-such-folder' } })
    expect(report).toMatch(/git could not be started/)
  })

  test('a damaged index', async () => {
    const scratch = project()
    scratch.write({ '.git/index': 'damaged' })
    expect((await check(scratch, 'git checkout docs')).report).toMatch(/git (status|ls-files) failed \(.*index/)
  })

  test('a crash', async () => {
    const host = { stat: () => Promise.reject(new Error('disk on fire')) }
    expect((await check(project(), 'rm -rf dist', { host })).report).toMatch(/the guard itself failed \(disk on fire\)/)
  })

  test('a disk that never answers', async () => {
    const host = { list: () => new Promise(() => {}) }
    expect((await check(project(), 'rm -rf ~/Documents', { host })).report).toMatch(/outlasted the 1500 ms deadline/)
  })

  test.skipIf(!process.getuid?.())('a folder that is closed to this user', async () => {
    const scratch = project()
    const folder = path.join(scratch.home, 'Documents')
    fs.chmodSync(folder, 0)
    const reports = [
      (await check(scratch, 'sudo rm -rf ~/Documents')).report,
      (await check(scratch, 'sudo rm ~/Documents/a')).report,
    ]
    fs.chmodSync(folder, 0o700)
    expect(reports).toEqual([expect.stringContaining('was not searched'), expect.stringContaining('may not look at')])
  })

  test('a folder that may not be read', async () => {
    const host = { list: async () => undefined }
    expect((await check(project(), 'sudo rm -rf ~/Documents', { host })).report).toMatch(
      /~\/Documents\/ +a folder that was not searched/,
    )
  })
})

test('a search too long for the deadline is judged by the names it looks for', async () => {
  const scratch = project()
  let calls = 0
  // Past the first moments, half of the time is gone.
  const host = { now: () => (calls++ < 2 ? 0 : 700) }
  const late = (command) => {
    calls = 0
    return check(scratch, command, { host })
  }
  expect((await late("find . -name '*.orig' -delete")).report).toBe('')
  expect((await late("find . -name '*.txt' -mtime +30 -delete")).report).toMatch(/Could lose.*\n +notes\.txt/)
})

describe('looking', () => {
  const scratch = sharedProject()
  const refusing = (...methods) =>
    Object.fromEntries(methods.map((name) => [name, () => Promise.reject(new Error(`${name} was called`))]))

  test.each([
    'git status && git diff --stat | head; git log -1',
    'cd src && for f in *.ts; do wc -l "$f"; done 2> /dev/null',
    'git add -A && git commit -m "$(git log -1 --format=%s)" && git push',
    'find . -name "*.ts" | xargs grep -l $PATTERN',
    'mkdir -p out && echo x >> notes.txt',
  ])('asks the machine nothing about %j', async (command) => {
    const host = refusing('run', 'stat', 'list', 'read', 'realPath', 'variable')
    expect((await check(scratch, command, { host })).report).toBe('')
  })

  test.each([
    'n=$(git ls-files | wc -l); echo "$n" > count.txt',
    'git checkout feature',
    'cp src/app.ts src/copy.ts; mv notes.txt docs/',
    'rm -rf no-such-folder',
    'eval "$(ssh-agent -s)"',
  ])('starts no process for %j', async (command) => {
    expect((await check(scratch, command, { host: refusing('run') })).report).toBe('')
  })

  test.skipIf(process.platform === 'win32')("writes nothing, and runs none of the repository's programs", async () => {
    const scratch = project()
    const spy = path.join(scratch.root, 'spy')
    fs.writeFileSync(spy, `#!/bin/sh\ntouch "${scratch.project}/spy-ran"\n`, { mode: 0o755 })
    for (const key of [
      'core.fsmonitor',
      'core.pager',
      'diff.external',
      'diff.spy.textconv',
      'gpg.program',
      'filter.spy.clean',
    ])
      scratch.git('config', key, spy)
    fs.copyFileSync(spy, path.join(scratch.project, '.git/hooks/post-index-change'))
    scratch.write({ '.git/info/attributes': '* diff=spy filter=spy\n' })
    // A file that was only touched is what makes git want to refresh its index.
    fs.utimesSync(path.join(scratch.project, 'README.md'), 1, 1)
    const snapshot = () =>
      fs
        .readdirSync(scratch.project, { recursive: true })
        .map((name) => [name, fs.lstatSync(path.join(scratch.project, name)).mtimeMs])
    const before = snapshot()

    const commands = [
      'rm -rf .',
      'git reset --hard HEAD~1',
      'git clean -fdx',
      'git stash clear',
      'git diff --name-only | xargs rm',
      'git status -s | cut -c4- | xargs rm',
      'git gc --prune=now; git push --force-with-lease',
    ]
    for (const command of commands)
      expect((await check(scratch, command)).rules).toEqual([expect.stringMatching(/^(files|git)\./)])
    expect(snapshot()).toEqual(before)
  })
})
