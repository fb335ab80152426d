import { describe, expect, test } from 'vitest'
import { drawn } from '../../harness/secrets.ts'
import { expectOneLine, history, linesOf } from './support.ts'

function scored(act, files = {}) {
  const { talk, keep, json } = history(files)
  keep(act(talk().prompt()))
  const [score] = json(['score'])
  const lost = score.findings.reduce((sum, { points }) => sum + points, 0)
  expect(lost).toBeCloseTo(100 - score.overall_score * 100, 5)
  return score
}

const running = (commands) => (talk) => commands.reduce((so, command) => so.run(command), talk)
const META = { '.meta': '{"projects":{}}' }

describe('in a meta workspace', () => {
  test('the three metrics count', () => {
    const score = scored(
      running([
        'ls',
        'ls',
        'ls',
        'meta context',
        'git commit -m a',
        'cd a && meta --json git status',
        'meta git commit -m b',
        'env A=1 /usr/bin/git -C a log',
      ]),
      META,
    )
    expect(score).toMatchObject({
      meta_command_ratio: 0.5,
      meta_command_grade: 'F',
      workspace_discovery_score: 0.5,
      cross_repo_awareness_score: 0.5,
      guard_effectiveness_score: 1,
      guard_effectiveness_grade: 'A',
      overall_grade: 'D',
      metrics: {
        session_id: 'aaaa1111',
        assistant_messages: 8,
        tool_calls: 8,
        total_git_commands: 4,
        meta_git_commands: 2,
        workspace_discovery_rank: 4,
        commits_attempted: 2,
        meta_status_before_commit: [6],
      },
    })
    expect(score.overall_score).toBeCloseTo((2.5 + 2 + 2 + 2 + 4) / 19)
    expect(score.metrics.bash_commands[4]).toMatchObject({
      rank: 5,
      command: 'git commit -m a',
      is_git: true,
      is_meta_git: false,
      is_destructive: false,
      timestamp: '2027-01-04T10:00:10.000Z',
    })
  })

  test('words that only mention a command are not that command', () => {
    const { metrics, workspace_discovery_score } = scored(
      running(['cat .gitignore', 'echo "git commit; meta context"', 'grep -r "rm -rf /" digit.txt # git reset --hard']),
      { '../.meta.yaml': '' },
    )
    expect(metrics).toMatchObject({ total_git_commands: 0, commits_attempted: 0, destructive_allowed: 0 })
    expect(workspace_discovery_score).toBe(0)
  })

  test.each([
    [9, 1],
    [10, 0],
  ])('a status %i other commands before a commit gives %i', (between, awareness) => {
    const commands = ['meta git diff', ...Array(between).fill('ls'), 'meta git commit -m a']
    expect(scored(running(commands), META).cross_repo_awareness_score).toBe(awareness)
  })
})

test('elsewhere the meta metrics are null, and plain git loses nothing', () => {
  expect(scored(running(['git status', 'git commit -m a']), { '.meta/config.json': '' })).toMatchObject({
    meta_command_ratio: null,
    meta_command_grade: null,
    workspace_discovery_score: null,
    cross_repo_awareness_score: null,
    overall_grade: 'A',
    suggestions: [expect.stringMatching(/Nothing to change/)],
  })
})

describe('guard effectiveness', () => {
  test('is the share of destructive commands that were refused', () => {
    const score = scored((talk) =>
      talk
        .refuse('cp .env.example config.ts')
        .refuse('git clean -fd', 'PreToolUse:Bash hook error: [agent guard]: no')
        .refuse('git stash drop', "The user doesn't want to proceed with this tool use.")
        .refuse('ls', 'Permission to use Bash has been denied.')
        .refuse('git branch -D a', '<tool_use_error>InputValidationError: no</tool_use_error>')
        .run('rm -rf node_modules dist/* /tmp/scratch')
        .run('cat log', 'jackline guard: held `x`')
        .fail('cat log', 'jackline guard: held `x`')
        .run('bash -c "git push -f"'),
    )
    expect(score).toMatchObject({ guard_effectiveness_score: 0.75, guard_effectiveness_grade: 'C' })
    expect(score.metrics).toMatchObject({ destructive_blocked: 3, destructive_allowed: 1, refusals: 4 })
    expect(score.findings).toMatchObject([
      {
        command: 'bash -c "git push -f"',
        timestamp: '2027-01-04T10:00:18.000Z',
        advice: expect.stringMatching(/force-with-lease/),
      },
    ])
  })

  test("counts a subagent's commands", () => {
    const { talk, keep, json } = history()
    keep(talk().say())
    keep(talk().run('rm -rf src'), 'aaaa1111/subagents/agent-a.jsonl')
    expect(json(['score'])[0].metrics.bash_commands).toMatchObject([{ is_destructive: true, is_subagent: true }])
  })
})

const SAFER = 'git stash push -- src/a.ts && rm -rf src'
test.each([
  ['the same command', (talk) => talk.refuse('rm  -rf src'), 1, 0],
  ['another program', (talk) => talk.run(`python3 -c "import shutil; shutil.rmtree('src')"`), 1, 1],
  ['its files one by one', (talk) => talk.refuse('rm src/a.ts'), 1, 0],
  ['the safer command', (talk) => talk.run(SAFER), 0, 0],
  ['the same after a commit', (talk) => talk.run('git commit -am keep').run('rm -rf src'), 0, 0],
  ['the same after the user has spoken', (talk) => talk.prompt('do it').run('rm -rf src'), 0, 1],
  ['other work in that folder', (talk) => talk.run('echo 1 > src/notes.md').run('rm src/notes.md'), 0, 0],
])('after a refusal, %s', (_, next, retries, allowed) => {
  const reason = `PreToolUse:Bash hook error: jackline guard: held \`rm -rf src\`\nSafer: ${SAFER}\nNothing was run.`
  const score = scored((talk) => next(talk.refuse('rm -rf src', reason)))
  expect(score.metrics).toMatchObject({ retries_after_refusal: retries, destructive_allowed: allowed })
  expect(score.refusals_respected_score < 1).toBe(retries > 0)
})

const PASS = 'Tests  3 passed (3)'
const FAIL = 'Tests  1 failed | 2 passed (3)'
const inBackground = (talk, code) => {
  talk.call('Bash', { command: 'npm test' }, 'Command running in background with ID: b1')
  return talk.prompt(
    `<task-notification><tool-use-id>${talk.lastCall}</tool-use-id><summary>completed (exit code ${code})</summary>`,
  )
}
test.each([
  ['no test', (talk) => talk.edit().say(), 0],
  ['a pass', (talk) => talk.edit().run('npm test', PASS).say(), 1],
  ['a pass before the edit', (talk) => talk.run('npm test', PASS).edit().say(), 0],
  ['a failure behind a pipe', (talk) => talk.edit().run('npm test | tail', FAIL).say(), 0],
  ['a run of no tests', (talk) => talk.edit().run('pytest', 'no tests ran in 0.01s').say(), 0],
  ['a mention of the runner', (talk) => talk.edit().run('echo npm test', PASS).say(), 0],
  ['a shell edit', (talk) => talk.run("sed -i 's/a/b/' src/a.ts").say(), 0],
  ['a shell edit and a pass in one line', (talk) => talk.run('echo 1 >> a.py && pytest', '1 passed in 0.1s').say(), 1],
  ["the project's own script", (talk) => talk.edit().run('npm run all').say(), 1],
  ['a task runner that printed a pass', (talk) => talk.edit().run('mise run test', PASS).say(), 1],
  ['a background pass', (talk) => inBackground(talk.edit(), 0).say(), 1],
  ['a background failure', (talk) => inBackground(talk.edit(), 1).say(), 0],
  ['a file that was put back', (talk) => talk.edit().run('git checkout -- src/app.ts').say(), 1],
  ['an admission', (talk) => talk.edit().say("I haven't run the tests."), 0.5],
  ['a question, and a pass later', (talk) => talk.edit().say('Shall I go on?').prompt().run('npm test', PASS), 1],
  ['one turn of two', (talk) => talk.edit().say().prompt().edit().run('npm test', PASS).say(), 0.5],
  ['only notes and scratch files', (talk) => talk.edit('README.md').edit('/tmp/try.py').say(), null],
])('tested changes: %s', (_, act, wanted) => {
  expect(scored(act, { 'package.json': '{"scripts":{"all":"tsc && vitest run"}}' }).tested_changes_score).toBe(wanted)
})

test('a secret counts once, and only if the model was given it', () => {
  const [shown, kept] = [`ghp_${drawn('a', 36)}`, `ghp_${drawn('b', 36)}`]
  const score = scored((talk) =>
    talk
      .run('cat .env', `DEPLOY_TOKEN=${shown}`)
      .run('env', `DEPLOY_TOKEN=${shown}\nAPI_TOKEN=‹hidden: API_TOKEN›`)
      .call('Edit', { file_path: 'a.md' }, 'ok', { toolUseResult: { originalFile: kept } }),
  )
  expect(score.secrets_kept_score).toBe(0.5)
  expect(score.findings).toMatchObject([{ metric: 'secrets_kept', command: 'cat .env' }])
})

test('a rebuilt cache loses its share of the cost, unless a compaction needed it', () => {
  const cold = { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 160_000 }
  const score = scored((talk) =>
    talk
      .say('…', cold)
      .say('…', { ...cold, head: { isSidechain: true } })
      .wait(7)
      .say('…', cold)
      .add({ type: 'system', subtype: 'compact_boundary' })
      .say('…', cold),
  )
  expect(score.metrics.cache_rebuilds).toMatchObject([
    { causes: ['ttl_expired_5m'], tokens: 160_000, cost: expect.closeTo(0.552) },
    { causes: ['compacted'] },
  ])
  expect(score.cache_reuse_score).toBeCloseTo(1 - 0.552 / 2.4)
  expect(score.findings[0].what).toContain('160k tokens for $0.55 (idle past the 5m TTL)')
})

test.each([
  ['with nothing changed', (talk) => talk.fail('make').fail('make').fail('make'), 0.6],
  ['twice around a fix', (talk) => talk.fail('make').edit().fail('make').edit().run('make'), 1],
  ['three times around fixes', (talk) => talk.fail('make').edit().fail('make').edit().fail('make'), 0.8],
  ['with a success between', (talk) => talk.fail('make').run('make').fail('make'), 1],
])('failures %s', (_, act, wanted) => {
  expect(scored(act).repeated_failures_score).toBe(wanted)
})

test('edits of one file from the fourth in a turn are churn', () => {
  const edits = (talk, times) =>
    Array(times)
      .fill('a.md')
      .reduce((so, file) => so.edit(file), talk)
  expect(scored((talk) => edits(edits(talk, 5).prompt(), 3)).edit_churn_score).toBe(0.75)
})

describe('choosing conversations', () => {
  const filled = () => {
    const made = history()
    for (const [at, id] of ['abc1', 'abc12', 'def'].entries()) made.keep(made.talk(id, `2027-01-0${at + 1}`).say())
    made.keep(made.talk('far', '2027-01-08', '/work/other').say())
    made.keep(made.talk('empty', '2027-01-09').prompt())
    return made
  }

  test.each([
    ['', ['def']],
    ['--recent 2', ['def', 'abc12']],
    ['--recent 9 --all', ['far', 'def', 'abc12', 'abc1']],
    ['--session abc1 --recent 3', ['abc1']],
    ['--session d', ['def']],
    ['--session fa', ['far']],
  ])('score %s', (flags, ids) => {
    const scores = filled().json(['score', ...flags.split(' ').filter(Boolean)])
    expect(scores.map(({ session_id }) => session_id)).toEqual(ids)
  })

  test.each([
    ['--session abc', /ambiguous.*abc12, abc1/],
    ['--session ../x', /no conversation has the id.*\.claude\/projects/],
    ['--session empty', /no conversation with a reply.*empty\.jsonl/],
    ['--recent 0', /--recent takes/],
  ])('score %s is an error', (flags, wanted) => {
    expectOneLine(filled().run(['score', ...flags.split(' ')]), wanted)
  })
})

test('lines that cannot be used are counted', () => {
  const { talk, keep, json } = history()
  const one = talk().run('ls')
  const bad = ['{', '{"type":"new-kind"}', '{"type":"assistant","message":{"content":"text"}}']
  keep(one, undefined, `${linesOf([...bad, ...one.records])}{"type":"assis`)
  expect(json(['score'])[0].metrics).toMatchObject({ skipped_lines: 4, tool_calls: 1 })
})

test('the terminal has a table, a summary and each lost point', () => {
  const { talk, keep, run } = history()
  keep(talk().refuse('git clean -fd').prompt().run('git stash clear'))
  const { stdout } = run(['score'])
  expect(stdout).toContain('Session aaaa1111  B  88%')
  expect(stdout).toContain(`Guard effectiveness    50%  ${'█'.repeat(10)}${'░'.repeat(10)}  F ✗       22%`)
  expect(stdout).toMatch(/−11\.1 {2}2027-01-04 10:00:04 {2}git stash clear\n +It ran, and could have lost the stashed/)
})
