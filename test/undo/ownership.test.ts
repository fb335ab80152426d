import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { agentIn, program, shell, undo } from '../support/agent.ts'
import { project } from '../support/guard.ts'

const NEXT_TURN = (agent) => {
  agent.stop()
  agent.prompt()
}
const user = (command) => (_agent, scratch) => shell(scratch, command)
const other = (command) => (_agent, scratch) => agentIn(scratch).run(command)
const write = (file) => (agent) => agent.write(file, `the agent wrote ${Math.random()}\n`)
const OPAQUE = (file) => program(`fs.appendFileSync('${file}', 'made')`)

/** Plays the steps in one conversation, and returns what became of the last. */
function play(steps, options) {
  const scratch = project(options)
  const agent = agentIn(scratch)
  agent.prompt()
  const results = steps.map((step) => (typeof step === 'string' ? agent.run(step) : step(agent, scratch)))
  expect(results.slice(0, -1).filter((result) => result?.refusal)).toEqual([])
  return { scratch, ...results.at(-1) }
}

const CLEAN = { isClean: true }

describe("the agent's own work is saved and goes without a question", () => {
  test.each([
    ['a file that it wrote', [write('draft.txt'), 'rm draft.txt']],
    ['a file that a redirect made', ['echo x > draft.txt', 'echo y > draft.txt']],
    ['a file that appeared while a program ran', [OPAQUE('made.csv'), 'rm made.csv']],
    ['a folder of its own', ['mkdir -p lab/a && echo x > lab/a/1 && echo y > lab/2', write('lab/3'), 'rm -rf lab']],
    ['a glob of its own files', ['echo x > try1.py; echo y > try2.py', 'rm try*.py']],
    ['an ignored file', ['echo A=1 > docs/.env', 'rm docs/.env']],
    ['its edit of a clean file', [write('README.md'), 'git checkout README.md']],
    ['its staged edit', ["sed -i 's/project/x/' README.md && git add README.md", 'git restore -SW README.md']],
    [
      'what it unpacked, with old times',
      [user('touch -d 2020-01-01 docs/*; tar -cf ../d.tar docs'), 'mkdir x && tar -xf ../d.tar -C x', 'rm -r x'],
    ],
    ["its copy of the user's file, which is still there", ['cp notes.txt copy.txt', 'rm copy.txt']],
    [
      'the same, with its old time',
      [user('touch -d 2020-01-01 notes.txt'), NEXT_TURN, 'cp -a notes.txt copy.txt', 'rm copy.txt'],
    ],
    ['its file under a new name', ['echo x > a.txt', 'mv a.txt b.txt', 'rm b.txt']],
    ['its file outside the project', ['echo x > ../out.txt', 'rm ../out.txt']],
    ['its stash', [write('Makefile'), 'git stash push Makefile', 'git stash drop'], CLEAN],
    ['its edit, stashed and popped', [write('Makefile'), 'git stash', 'git stash pop', 'git checkout .'], CLEAN],
    [
      'its branch',
      [
        'git switch -c try',
        write('new.txt'),
        'git add -A && git commit -m try',
        'git switch main',
        'git branch -D try',
      ],
      CLEAN,
    ],
    ['its commit', [write('new.txt'), 'git add -A && git commit -m try', 'git reset --hard HEAD~1'], CLEAN],
    [
      'its worktree',
      [
        'git worktree add ../tree',
        'echo x >> ../tree/README.md; echo y > ../tree/new',
        'git worktree remove -f ../tree',
      ],
    ],
    [
      'all in its worktree',
      [
        'git worktree add ../tree',
        OPAQUE('../tree/README.md'),
        OPAQUE('../tree/new'),
        'cd ../tree && git restore . && git clean -fd',
      ],
    ],
    ['its repository', ['git init lab && cd lab && echo x > a && git add a && git commit -m x', 'rm -rf lab']],
    [
      'a file from an earlier turn, by name',
      [write('draft.txt'), NEXT_TURN, write('draft.txt'), NEXT_TURN, 'rm -f ./draft.txt'],
    ],
    ['a file outside the project from an earlier turn, by name', [write('../out.txt'), NEXT_TURN, 'rm ../out.txt']],
  ])('%s', (_name, steps, options) => {
    const { verdict, refusal, notice, toUser, id, scratch } = play(steps, options)
    expect(verdict, refusal).toBe('save')
    expect(notice).toMatch(/^jackline undo: saved .+ before `.+`\. To get it back: jackline undo \w{8}$/)
    expect(toUser).toBe(notice)
    expect(undo(scratch, '--yes', '--json')).toMatchObject({ snapshot: { id }, restored: true })
  })
})

describe('anything else is held', () => {
  test.each([
    ['a file that was there', ['rm notes.txt']],
    ['one that it only added to', ['echo x >> notes.txt', 'rm notes.txt']],
    ['one that it wrote over', [write('notes.txt'), 'rm notes.txt']],
    ['one that it touched', ['touch notes.txt', 'rm notes.txt']],
    ["its edit on top of the user's", [write('src/app.ts'), 'git checkout src/app.ts']],
    ["its file together with the user's", [write('draft.txt'), 'git clean -f']],
    ['a file that the user made between its calls', ['ls', user('echo x > mine.txt'), 'ls', 'rm mine.txt']],
    ['the same, after it added to it', [user('echo x > mine.txt'), OPAQUE('mine.txt'), 'rm mine.txt']],
    ['its file that the user then edited', [write('draft.txt'), user('echo x >> draft.txt'), 'rm draft.txt']],
    [
      'the same, after it wrote again',
      [write('draft.txt'), user('echo x >> draft.txt'), write('draft.txt'), 'rm draft.txt'],
    ],
    [
      'a clean file that the user edited first',
      [user('echo x >> Makefile'), "sed -i 's/all/any/' Makefile", 'git checkout Makefile'],
    ],
    ["the user's file under a new name", ['mv notes.txt n.txt', 'rm n.txt']],
    ['the same, added to', ['mv notes.txt n.txt && echo x >> n.txt', 'rm n.txt']],
    ['the same, moved by a program', [program("fs.renameSync('notes.txt', 'n.txt')"), 'echo x >> n.txt', 'rm n.txt']],
    ["the last copy of the user's file", ['cp notes.txt n.txt && rm notes.txt', 'rm n.txt']],
    [
      "the user's file from outside, moved in and edited",
      ["mv ../Documents/thesis.txt . && sed -i 's/only/one/' thesis.txt", 'rm thesis.txt'],
    ],
    [
      'a file outside the project that it edited',
      ["sed -i 's/only/one/' ../Documents/thesis.txt", 'rm ../Documents/thesis.txt'],
    ],
    ["another conversation's file", [other('echo x > theirs.txt'), 'rm theirs.txt']],
    ["the user's changes, stashed by the agent", ['git stash -u', 'git stash drop']],
    ['the same, made during the turn', [user('echo x >> Makefile'), 'git stash', 'git stash drop'], CLEAN],
    ["the user's stash", ['git stash drop']],
    ['the same, made a branch', ['git stash branch kept', 'git checkout .'], CLEAN],
    ["the only patch of the user's changes", ['git diff > a.patch && git checkout .', 'rm a.patch']],
    ["the only archive of the user's file", ['tar -czf a.tgz notes.txt && rm notes.txt', 'rm a.tgz']],
    ["the only archive of the user's folder", ['tar -czf a.tgz src && rm -r src', 'rm a.tgz']],
    [
      "the user's file from outside, compressed",
      ['mv ../Documents/thesis.txt . && gzip thesis.txt', 'rm thesis.txt.gz'],
    ],
    ...[
      "sed -i 's/all/any/' Make*",
      "perl -pi -e 's/all/any/' Makefile",
      "find . -name Makefile -exec sed -i 's/all/any/' {} +",
    ].map((edit) => [
      `a clean file that the user edited before ${edit}`,
      [user('echo x >> Makefile'), edit, 'git checkout Makefile'],
    ]),
    ['the same, popped', ['git stash pop', 'git checkout .'], CLEAN],
    ["the user's changes, committed by the agent", ['git commit -am all', 'git reset --hard HEAD~1']],
    [
      "the user's branch, which it added to",
      [
        'git switch feature',
        write('new.txt'),
        'git add -A && git commit -m x',
        'git switch main',
        'git branch -D feature',
      ],
      CLEAN,
    ],
    [
      "the user's commit, amended",
      ['git switch feature', 'GIT_COMMITTER_DATE= git commit --amend -m x', 'git switch main', 'git branch -D feature'],
      CLEAN,
    ],
    [
      "the user's commit, reset and edited",
      ['git switch feature && git reset HEAD~1', write('src/app.ts'), 'git checkout src/app.ts'],
      CLEAN,
    ],
    ["an earlier turn's files, swept", [write('lab/a.txt'), NEXT_TURN, 'rm -rf lab']],
    ['the same, by a glob', [write('lab/a.txt'), NEXT_TURN, 'rm lab/*.txt']],
    ["an earlier turn's edit", [write('Makefile'), NEXT_TURN, 'git checkout Makefile']],
    [
      "an earlier turn's file that the user edited",
      [write('a.txt'), NEXT_TURN, user('echo x >> a.txt'), NEXT_TURN, OPAQUE('a.txt'), 'rm a.txt'],
    ],
    [
      "an earlier turn's branch",
      ['git switch -c try && git commit --allow-empty -m x && git switch main', NEXT_TURN, 'git branch -D try'],
      CLEAN,
    ],
    ['a target that is not known', [write('lab/a.txt'), 'rm -rf "./lab/$(node -p 1)"*']],
  ])('%s', (_name, steps, options) => {
    expect(play(steps, options).verdict).toBe('hold')
  })

  test("a file that appeared while another conversation's command also ran", () => {
    const scratch = project()
    const [agent, second] = [agentIn(scratch), agentIn(scratch)]
    agent.run('sleep 0', () => second.run(OPAQUE('theirs.txt')))
    expect(agent.run('rm theirs.txt').verdict).toBe('hold')
  })

  test('a file that the user made while the host waited for a permission', async () => {
    const scratch = project()
    const agent = agentIn(scratch)
    const call = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id: 'one' }
    agent.send('PreToolUse', call)
    scratch.write({ 'mine.txt': 'x' })
    await sleep(400)
    agent.send('PostToolUse', { ...call, duration_ms: 20 })
    expect(agent.run('rm mine.txt').verdict).toBe('hold')
  })
})
