import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { parse } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import { JACKLINE } from '../../harness/scratch.ts'
import { COPY, isWindows, SETTINGS, user } from './support.ts'

const OWN_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo jackline hook notes' }] }
const MINE = { matcher: 'Bash', hooks: [{ type: 'command', command: '~/my-jackline-notes.sh' }] }
const USUAL = { model: 'opus', hooks: { PreToolUse: [MINE], Stop: [] }, enabledPlugins: {} }
const AWKWARD = `// my settings\r\n{\r\n\t"model": "opus", /* the large one */\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t${JSON.stringify(MINE)} // mine\r\n\t\t]\r\n\t}\r\n}`

describe("the user's settings come back to the byte", () => {
  test.each([
    ['no file', undefined],
    ['an empty file', ''],
    ['an empty object', '{ }'],
    ['only a comment', '// later'],
    ['one line', JSON.stringify(USUAL)],
    ['four spaces and a byte order mark', `\ufeff${JSON.stringify(USUAL, null, 4)}\n`],
    ['comments, tabs and CRLF', AWKWARD],
  ])('%s', (_, text) => {
    const me = user({ claude: null })
    if (text !== undefined) me.write({ [SETTINGS]: text })
    me.install('--hooks')
    const installed = me.read(SETTINGS)
    expect(parse(installed.replace('\ufeff', '')).hooks.PreToolUse.at(-1).hooks[0].onFailure).toBe('block')
    me.install('--hooks')
    expect(me.read(SETTINGS)).toBe(installed)
    me.uninstall()
    expect(me.read(SETTINGS)).toBe(text)
    expect(fs.existsSync(me.at('../.claude'))).toBe(text !== undefined)
    expect(fs.existsSync(me.at(COPY))).toBe(false)
  })

  test('through mods, hooks and mods again, behind a link, with a warning about the comments', () => {
    const me = user()
    me.write({ '../dotfiles/claude.json': AWKWARD, '../.claude/keep': '' })
    fs.chmodSync(me.at('../dotfiles/claude.json'), 0o600)
    fs.symlinkSync('../dotfiles/claude.json', me.at(SETTINGS))
    for (const args of [['blast-guard'], ['--hooks'], ['blast-guard']]) {
      expect(me.install(...args)).toMatch(/NOT protected yet: .*settings\.json while it has comments/)
      const text = me.read(SETTINGS)
      const { hooks, enabledPlugins, statusLine } = parse(text)
      const isHooks = args[0] === '--hooks'
      expect([hooks.PreToolUse.length, statusLine !== undefined]).toEqual(isHooks ? [2, true] : [1, false])
      expect(enabledPlugins).toEqual(isHooks ? undefined : { 'blast-guard@jackline': true })
      expect(text).toMatch(/my settings.*the large one.*\/\/ mine/s)
      expect(text).not.toMatch(/[^\r]\n|^ /m)
    }
    me.uninstall()
    expect(me.read(SETTINGS)).toBe(AWKWARD)
    expect(fs.lstatSync(me.at(SETTINGS)).isSymbolicLink()).toBe(true)
    if (!isWindows) expect(fs.statSync(me.at(SETTINGS)).mode & 0o777).toBe(0o600)
  })
})

test('what the user changed after the install survives the uninstall', () => {
  const me = user({ claude: null })
  me.install('--hooks')
  const statusLine = { type: 'command', command: 'my-line' }
  me.editJson(SETTINGS, (settings) => {
    settings.hooks.Stop[0].hooks.push(MINE.hooks[0])
    settings.hooks.PreToolUse.push(OWN_HOOK)
    settings.statusLine = statusLine
  })
  me.uninstall()
  expect(me.json(SETTINGS)).toEqual({ hooks: { PreToolUse: [OWN_HOOK], Stop: [{ hooks: MINE.hooks }] }, statusLine })
})

test('the status line is set only where there is none, in any settings that apply', () => {
  const me = user({ claude: null })
  me.write({ [SETTINGS]: '{"statusLine": {"type": "command", "command": "mine"}}' })
  me.install('--hooks')
  me.install('--hooks', '--scope', 'project')
  expect(me.json(SETTINGS).statusLine.command).toBe('mine')
  expect(me.json('.claude/settings.local.json').statusLine).toBeUndefined()
})

test.each([
  ['{\n  "model": "opus"\n  "env": {}\n}', 'is not valid JSON (line 3: comma expected)'],
  ['{"a": 1,}', 'is not valid JSON (line 1'],
  ['[]', 'does not hold a JSON object'],
  ['{"hooks": []}', 'hooks is not an object'],
  ['{"hooks": {"Stop": {}}}', 'hooks.Stop is not a list'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'is not saved as UTF-8'],
  ['{"hooks": {"Stop": [{"hooks": [{"command": "node dist/jackline.cjs hook"}]}]}}', 'a Jackline hook written by hand'],
])('settings that cannot be added to are named and left untouched: %s', (text, cause) => {
  const me = user({ claude: null })
  me.write({ [SETTINGS]: text })
  const { status, stdout, stderr } = me.run(['install', '--hooks', '--yes'])
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(/^jackline: .*settings\.json.*Nothing was changed\n$/)
  expect(stderr).toContain(cause)
  expect(fs.readFileSync(me.at(SETTINGS))).toEqual(Buffer.from(text))
  expect(fs.existsSync(me.at(COPY))).toBe(false)
})

test('an install that disableAllHooks would leave idle says so', () => {
  const me = user({ claude: null })
  me.write({ '.claude/settings.json': '{"disableAllHooks": true}' })
  expect(me.install('--hooks')).toMatch(/NOT protected where .*settings\.json applies/)
})

test('an uninstall that cannot read the settings keeps the copy that they point to', () => {
  const me = user({ claude: null })
  me.install('--hooks')
  me.write({ [SETTINGS]: `${me.read(SETTINGS)}}` })
  expect(me.run(['uninstall', '--yes'])).toMatchObject({ status: 2, stderr: expect.stringContaining('settings.json') })
  expect(me.read(`${COPY}/jackline.cjs`)).toBeDefined()
})

test('hooks can be uninstalled with their copy deleted and no state folder to be found', () => {
  const me = user({ claude: null })
  me.write({ [SETTINGS]: '{"model": "opus"}' })
  me.install('--hooks')
  fs.rmSync(me.at(COPY), { recursive: true })
  me.succeed(['uninstall', '--yes'], { env: { JACKLINE_HOME: 'relative' } })
  expect(me.read(SETTINGS)).toBe('{"model": "opus"}')
})

test.each([
  [['install', '--yes'], /no claude on the PATH; install Claude Code/],
  [['install', '--hooks'], /nothing was changed; add --yes/],
  [['install', '--hooks', '--yes', 'blast-guard'], /mods need Claude Code/],
  [['install', '--yes', 'blast-gaurd'], /there is no mod blast-gaurd; the mods are .*blast-guard/],
  [['uninstall', '--all', '--agent', 'codex'], /--all takes no --agent/],
])('%j says what to do, and changes nothing', (args, message) => {
  const me = user({ claude: null })
  const { status, stderr } = me.run(args)
  expect([status, stderr.split('\n').length]).toEqual([2, 2])
  expect(stderr).toMatch(message)
  expect(fs.readdirSync(me.home)).toEqual(['project'])
})

test.skipIf(process.platform !== 'linux').each([
  ['n', 1],
  ['y', 0],
])('in a terminal it shows the changes and asks; the answer is %s', (answer, exitCode) => {
  const me = user({ claude: null })
  const env = { ...me.env, JACKLINE }
  const { status, stdout } = spawnSync('script', ['-qec', 'node "$JACKLINE" install --hooks', '/dev/null'], {
    cwd: me.project,
    env,
    input: `${answer}\n`,
    encoding: 'utf8',
  })
  expect(stdout).toMatch(/~\/\.claude\/settings\.json.*Go ahead\? \[y\/N\]/s)
  expect([status, me.read(SETTINGS) !== undefined]).toEqual([exitCode, answer === 'y'])
})

test('snapshots stay unless they are purged, and a purge takes nothing else', () => {
  const me = user({ claude: null })
  const env = { JACKLINE_HOME: me.at('../Documents') }
  me.write({ '../Documents/snapshots/1.json': '{}', '../Documents/thesis.txt': 'mine' })
  me.install('--hooks')
  expect(me.succeed(['uninstall', '--yes'], { env })).toContain('--purge')
  expect(me.read('../Documents/snapshots/1.json')).toBe('{}')
  me.succeed(['uninstall', '--yes', '--purge'], { env })
  expect(fs.readdirSync(me.at('../Documents'))).toEqual(['thesis.txt'])
})

test('the copy stays while another agent or project uses it', () => {
  const me = user({ claude: null })
  me.write({ '../other/keep': '' })
  me.succeed(['install', '--hooks', '--yes', '--scope', 'project'], { cwd: '../other' })
  me.install('--agent', 'cursor')
  me.install('--hooks')
  expect(me.uninstall()).toMatch(/Still installed for Claude Code in .*other.*Still installed for Cursor/s)
  expect(me.read(`${COPY}/jackline.cjs`)).toBeDefined()
  me.uninstall('--all')
  expect([COPY, '../.cursor', '../other/.claude'].filter((file) => fs.existsSync(me.at(file)))).toEqual([])
})

test('CLAUDE_CONFIG_DIR and XDG_DATA_HOME are followed', () => {
  const me = user({ claude: null })
  const env = { CLAUDE_CONFIG_DIR: me.at('../work'), XDG_DATA_HOME: me.at('../data') }
  me.succeed(['install', '--hooks', '--yes'], { env })
  expect(me.json('../work/settings.json').hooks.Stop[0].hooks[0].args[0]).toMatch(
    /home\/data\/jackline\/jackline\.cjs$/,
  )
  expect(me.read(SETTINGS)).toBeUndefined()
})
