// These commands are only judged, never run.

import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { judgeIn } from '../../src/node/judge-in.ts'
import { jackline, project } from '../support/guard.ts'

const [HOME, OWN] = ['../.claude/agent-guard.toml', '.claude/agent-guard.toml']
const pattern = (regex, more = '', id = 'custom.one') =>
  `[[patterns]]\nid = "${id}"\nmatcher = { type = "regex", pattern = '${regex}' }\nmessage = "Not ${id}."\n${more}\n`

function under(files) {
  const scratch = project()
  scratch.write(files)
  const judge = (command) => judgeIn(scratch.project, scratch.env)(command)
  const verdicts = async (...commands) => (await Promise.all(commands.map(judge))).map(({ verdict }) => verdict)
  const hook = (event, env) => {
    const { stdout } = jackline(scratch, ['guard'], JSON.stringify(event), env)
    return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecisionReason
  }
  return { scratch, judge, verdicts, hook }
}

describe('a pattern', () => {
  test.each(['\n', '\r\n'])('adds to the built-in rules, with a BOM and the line end %j', async (end) => {
    const { judge, verdicts } = under({
      [OWN]: `\ufeffschema_version = "1.0"\n${pattern('(?i)^deploy\\s+[[:alpha:]]+')}`.replaceAll('\n', end),
    })
    expect(await judge('make && DEPLOY prod')).toMatchObject({
      rules: ['custom.one'],
      report: 'jackline guard: held `DEPLOY prod`\nNot custom.one.',
    })
    expect(
      await verdicts(
        'sudo deploy prod',
        `sh -c 'deploy "prod"'`,
        'ls | deploy prod',
        "pwsh -c 'ri src -r'",
        'echo "; deploy prod"',
      ),
    ).toEqual(['hold', 'hold', 'hold', 'hold', 'pass'])
  })

  test('applies to an event that does not say where it runs', () => {
    expect(under({ [OWN]: pattern('deploy') }).hook({ tool_input: { command: 'deploy' } })).toContain('Not custom.one.')
  })

  test('goes by priority, and can be off', async () => {
    const { judge } = under({
      [HOME]:
        pattern('a', '', 'low') +
        pattern('a', 'priority = 200', 'high') +
        pattern('a', 'priority = 300\nenabled = false', 'off'),
    })
    expect((await judge('a')).rules).toEqual(['high'])
  })

  test.each([
    ['{ type = "not_contains", value = "--dry-run" }', 'go now', 'go --dry-run'],
    ['{ type = "flags_present", command = "go", flags = ["f", "d"] }', 'go -xf -d', 'go -f --d'],
    ['{ type = "args_match_any", command = "go", values = ["prod"] }', 'go -f prod/', 'go -prod'],
    [
      '{ type = "all_of", validators = [{ type = "not_contains", value = "x" }, { type = "not_contains", value = "y" }] }',
      'go',
      'go y',
    ],
    [
      '{ type = "any_of", validators = [{ type = "not_contains", value = "x" }, { type = "not_contains", value = "y" }] }',
      'go y',
      'go x y',
    ],
    ['{ type = "not", validator = { type = "not_contains", value = "x" } }', 'go x', 'go'],
  ])('is narrowed by %s', async (validator, held, passed) => {
    expect(await under({ [OWN]: pattern('^go', `validator = ${validator}`) }).verdicts(held, passed)).toEqual([
      'hold',
      'pass',
    ])
  })

  test('that would backtrack for ever gives its answer', async () => {
    expect(await under({ [OWN]: pattern('(a+)+$') }).verdicts(`echo ${'a'.repeat(5_000)}b`)).toEqual(['pass'])
  })

  test('has its examples verified', () => {
    const { scratch } = under({
      [OWN]: pattern('^deploy', 'examples = { holds = ["deploy", "ship"], passes = ["echo deploy"] }'),
    })
    expect(jackline(scratch, ['check', '--policy'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/custom.one should hold ship\n.*2 of 3 examples/),
    })
  })
})

test.each([
  ['a = ', /line 1: Invalid TOML/],
  ['# holdAlwys = true\n[guard]\n\nholdAlwys = true', /line 4: there is no key holdAlwys; the nearest is holdAlways/],
  ['holdAlways = true', /line 1: holdAlways belongs under \[guard\]/],
  ['[guard]\nmaxAgents = "many"', /line 2: maxAgents must be a number above 0/],
  [pattern('a') + pattern('b', 'prority = 1', 'second'), /line 10: there is no key prority; the nearest is priority/],
  [pattern('a') + pattern('(b', '', 'second'), /line 8: the regex of second: missing closing \)/],
  [pattern('a(?!b)'), /line 3: .*look-around/],
  [pattern('[a-z&&[^b]]'), /line 3: .*class operations/],
  [pattern('a', 'validator = { type = "nope" }'), /line 5: type must be one of not_contains/],
  ['[[patterns]]\nid = "git.rest"\nenabled = false', /line 2: there is no rule git.rest; the nearest is git.reset/],
  ['[[patterns]]\nid = "mine"', /line 1: the pattern mine has no matcher/],
  [Buffer.from('[guard]', 'utf16le'), /is not saved as UTF-8/],
])('%j refuses every command, and says why', (text, cause) => {
  const reason = under({ [OWN]: text }).hook({ tool_input: { command: 'ls' } })
  expect(reason).toMatch(/^jackline guard: .*\.claude\/agent-guard\.toml/s)
  expect(reason).toMatch(cause)
  expect(reason).not.toContain('jackline allow')
})

test.each([
  ['[[patterns]]\nid = "meta.git.reset_hard"\nenabled = false', 'git reset --hard'],
  ['[[patterns]]\nid = "meta.git.stash_drop"\nenabled = false', 'git stash drop'],
  ['[guard]\ndisabledRules = ["files.delete"]', 'rm notes.txt'],
  ['[guard]\ndisposablePaths = ["*.txt", "src/"]', 'rm -r notes.txt src'],
])("a project's %j loosens only once it is trusted, and the user's at once", async (text, command) => {
  const { scratch, judge, verdicts } = under({ [OWN]: text })
  expect((await judge(command)).report).toContain('.claude/agent-guard.toml would loosen the guard, and is waiting')
  jackline(scratch, ['trust'])
  expect(await verdicts(command, 'git stash clear')).toEqual(['pass', 'hold'])
  expect(await under({ [HOME]: text }).verdicts(command)).toEqual(['pass'])
})

test('an id of the original turns off only what it named', async () => {
  const off = ['meta.git.checkout_dot', 'meta.rm.dangerous_paths'].map(
    (id) => `[[patterns]]\nid = "${id}"\nenabled = false\n`,
  )
  const { verdicts } = under({ [HOME]: off.join('') + pattern('HUSKY=0') })
  expect(await verdicts('git checkout .', 'rm -rf ./*', 'git restore src/app.ts', 'rm .env', 'export HUSKY=0')).toEqual(
    ['pass', 'pass', 'hold', 'hold', 'hold'],
  )
})

test('a protected path holds although it could be made again', async () => {
  const { verdicts } = under({ [OWN]: '[guard]\nprotectedPaths = ["dist/*.map", "docs"]' })
  const held = ['rm -rf dist', 'echo > docs/guide.md', 'git clean -fdX dist']
  expect(await verdicts(...held, 'rm dist/app.js', 'echo more >> docs/guide.md')).toEqual([
    'hold',
    'hold',
    'hold',
    'pass',
    'pass',
  ])
})

test('holdAlways holds by the words, whatever the state', async () => {
  const scratch = project({ isClean: true })
  const held = [
    'rm -rf dist',
    'sudo rm -R missing',
    'git -C . push --force-with-lease',
    'git --work-tree . reset --hard',
    'git reset --hard',
    'git clean -fd',
    'git checkout -- .',
    'git restore .',
    'git branch -D merged',
    'git stash drop 7',
  ]
  const passed = [
    'rm dist/app.js',
    'git clean -nfd',
    'git restore --staged .',
    'git push origin fix-f',
    'echo git reset --hard',
    'git branch -d merged',
  ]
  scratch.write({ [OWN]: '[guard]\nholdAlways = true' })
  const judge = judgeIn(scratch.project, scratch.env)
  for (const command of held) expect((await judge(command)).report, command).toContain('holdAlways')
  for (const command of ['Remove-Item dist -Recurse', 'cmd /c rd /s /q dist'])
    expect((await judge(command, 'powershell')).report, command).toContain('holdAlways')
  for (const command of passed) expect((await judge(command)).verdict, command).toBe('pass')
})

describe('what decides the guards is for the user to change', () => {
  const SETTINGS = '.claude/settings.json'
  const files = { [SETTINGS]: '{ "hooks": { "Stop": [] }, "model": "a" }' }

  test('through the shell', async () => {
    const { verdicts } = under(files)
    const held = [
      `echo '[guard]' >> ${OWN}`,
      `sed -i s/a/b/ ${SETTINGS}`,
      'cp README.md .claude/settings.local.json',
      'mv .claude old',
      'touch ~/.local/state/jackline/trust/0123456789abcdef.json',
    ]
    expect(await verdicts(...held)).toEqual(held.map(() => 'hold'))
    expect(
      await verdicts(
        `cat ${SETTINGS}`,
        'mkdir -p .claude',
        `cp ${SETTINGS} /tmp/x`,
        'echo > .vscode/settings.json',
        'cp README.md .claude',
      ),
    ).toEqual(Array(5).fill('pass'))
  })

  test.each([
    ['Write', { file_path: OWN, content: '' }, true],
    ['Edit', { file_path: SETTINGS, old_string: '"model"', new_string: '"disableAllHooks": true, "model"' }, true],
    ['Edit', { file_path: SETTINGS, old_string: '"a" }', new_string: '"a"' }, true],
    ['Edit', { file_path: SETTINGS, old_string: '"a"', new_string: '"b"' }, false],
    ['Write', { file_path: 'docs/.claude/agent-guard.toml', content: '' }, false],
  ])('through %s %j: %s', (tool_name, input, isHeld) => {
    const { scratch, hook } = under(files)
    const reason = hook({
      tool_name,
      cwd: scratch.project,
      tool_input: { ...input, file_path: `${scratch.project}/${input.file_path}` },
    })
    expect(/decides what the guards do.*jackline allow/s.test(reason)).toBe(isHeld)
  })
})

test('AGENT_ALLOWED_PATHS confines the file tools', () => {
  const { scratch, hook } = under({})
  const inside = `${scratch.project}/src`
  fs.symlinkSync('../docs', `${inside}/out`)
  fs.symlinkSync('../missing', `${inside}/dangling`)
  const isRefused = (file_path) =>
    hook({ tool_name: 'Write', tool_input: { file_path } }, { AGENT_ALLOWED_PATHS: `/nowhere:${inside}` }) !== undefined
  expect([`${inside}/app.ts`, `${inside}/new/a/../b.ts`].map(isRefused)).toEqual([false, false])
  const outside = [
    undefined,
    '',
    'src/app.ts',
    `${inside}2/a`,
    `${inside}/../notes.txt`,
    `${inside}/out/a`,
    `${inside}/out/../a`,
    `${inside}/dangling`,
  ]
  expect(outside.map(isRefused)).toEqual(outside.map(() => true))
})

test('jackline rules lists the built-in rules and the patterns', () => {
  const { scratch } = under({ [HOME]: `${pattern('a')}[guard]\ndisabledRules = "git.clean"` })
  expect(jackline(scratch, ['rules']).stdout).toMatch(/^git\.clean +off +.*^custom\.one +Not custom\.one\./ms)
  expect(JSON.parse(jackline(scratch, ['rules', 'meta.git.reset_hard', '--json']).stdout)).toMatchObject([
    { id: 'git.reset', enabled: true },
  ])
})

test("the manual's example is a valid policy", () => {
  const [, example] = /```toml\n(.*?)```/s.exec(
    fs.readFileSync(new URL('../../docs/policy.md', import.meta.url), 'utf8'),
  )
  expect(jackline(under({ [HOME]: example }).scratch, ['check', '--policy']).stdout).toContain('2 of 2 examples right')
})
