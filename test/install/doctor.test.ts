import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { JACKLINE } from '../../harness/scratch.ts'
import { COPY, isWindows, SETTINGS, user } from './support.ts'

const POLICY = '.claude/agent-guard.toml'

/** Each problem with its fix, as one line. */
function problems(me, options) {
  const { status, stdout } = me.run(['doctor', '--json'], options)
  const { protected: isProtected, sections } = JSON.parse(stdout)
  const found = sections.flatMap(({ findings }) => findings).filter((finding) => finding.status === 'off')
  expect([status, isProtected]).toEqual(found.length > 0 ? [1, false] : [0, true])
  return found.map(({ what, fix }) => `${what} | ${fix}`)
}

const setting = (file, values) => (me) => me.editJson(file, (settings) => Object.assign(settings, values))
const writing = (files) => (me) => me.write(files)
const overwriting = (pattern, text) => (me) => me.installed(pattern).map((file) => fs.writeFileSync(file, text))
const editing = (change) => (me) => me.editJson(SETTINGS, change)

describe.each([
  [
    'mods',
    ['blast-guard', 'secret-guard', 'plan-meter'],
    [
      [
        'disableAllHooks in the project',
        setting('.claude/settings.json', { disableAllHooks: true }),
        /disableAllHooks is true in .*project.\.claude.settings\.json.*\| Remove/,
      ],
      [
        'a guard that does not parse',
        overwriting(/blast-guard\/hooks\/register\.js/, 'export function register( {'),
        /the mod blast-guard did not load: .*\| Run jackline install/,
      ],
      [
        'a meter that throws',
        overwriting(/plan-meter\/hooks\/register\.js/, 'throw new Error("no")\nexport function register() {}'),
        /the mod plan-meter did not load/,
      ],
      [
        'a guard that loads and does nothing',
        overwriting(
          /secret-guard\/hooks\/register\.js/,
          "export function register(on) { on('tool.call', ($, e, next) => next(e)) }",
        ),
        /secret-guard let a made-up secret reach the model/,
      ],
      [
        'a disabled guard',
        editing(({ enabledPlugins }) => Object.assign(enabledPlugins, { 'blast-guard@jackline': false })),
        /blast-guard is installed, but disabled/,
      ],
      ['a deleted copy', (me) => fs.rmSync(me.at(COPY), { recursive: true }), /the mod blast-guard did not load/],
      [
        'an option that names no rule',
        setting(SETTINGS, { pluginConfigs: { 'blast-guard@jackline': { options: { disabledRules: 'git.rest' } } } }),
        /policy is broken: .*git\.rest/,
      ],
      [
        'a hook beside the mods',
        setting('.claude/settings.json', {
          hooks: {
            PreToolUse: [{ hooks: [{ type: 'command', command: process.execPath, args: [JACKLINE, 'hook'] }] }],
          },
        }),
        /both as mods and as hooks/,
      ],
    ],
  ],
  [
    'hooks',
    ['--hooks'],
    [
      ['disableAllHooks', setting(SETTINGS, { disableAllHooks: true }), /disableAllHooks is true in .*settings\.json/],
      [
        'safe mode in the settings',
        setting(SETTINGS, { env: { CLAUDE_CODE_SAFE_MODE: '1' } }),
        /CLAUDE_CODE_SAFE_MODE is set in .*\| Unset/,
      ],
      [
        'a field of the wrong type',
        setting(SETTINGS, { model: 5 }),
        /ignores all of .*settings\.json, because a field/,
      ],
      [
        'a comment',
        (me) => me.write({ [SETTINGS]: `// mine\n${me.read(SETTINGS)}` }),
        /has comments, so Claude Code ignores all of it/,
      ],
      [
        'settings that no longer parse',
        (me) => me.write({ [SETTINGS]: `${me.read(SETTINGS)},` }),
        /settings\.json is not valid JSON/,
      ],
      ['settings that were overwritten', writing({ [SETTINGS]: '{}' }), /not installed.*\| Run jackline install/],
      [
        'a matcher that misses the shell',
        editing(({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Write' })),
        /blast-guard did not stop/,
      ],
      ['no hook at the end of a turn', editing(({ hooks }) => delete hooks.Stop), /done-gate let untested work/],
      [
        'a damaged build',
        overwriting(/^builds\/[^/]+\/jackline\.cjs/, 'throw new Error("damaged")'),
        /even a harmless call does not go through.*\| Run jackline install --hooks/,
      ],
      ['a broken policy', writing({ [POLICY]: '[guard\n' }), /policy is broken: .*agent-guard\.toml.*1/],
      [
        'an untrusted policy',
        writing({ [POLICY]: '[done]\nonStop = "off"\n' }),
        /agent-guard\.toml is not trusted.*jackline trust/,
      ],
      [
        'an untrusted allowlist',
        writing({ '.claude/secret-shield.allowlist': 'fixtures/\n' }),
        /allowlist is not trusted/,
      ],
      [
        'a state folder that is a file',
        writing({ [isWindows ? '../AppData/Local/jackline' : '../.local/state/jackline']: '' }),
        /state folder .*cannot be (?:written|used).*JACKLINE_HOME/,
      ],
      [
        'a state folder in the project',
        (me) => setting(SETTINGS, { env: { JACKLINE_HOME: me.at('state') } })(me),
        /inside the project/,
      ],
    ],
  ],
])('as %s, doctor fails for', (_, args, sabotages) => {
  test.each(sabotages)('%s', (_name, sabotage, expected) => {
    const me = user()
    me.install(...args)
    sabotage(me)
    expect(problems(me)).toContainEqual(expect.stringMatching(expected))
  })
})

test('installing again mends a damaged mod', () => {
  const me = user()
  me.install('blast-guard')
  overwriting(/register\.js/, '')(me)
  expect(problems(me)).toHaveLength(1)
  me.install('blast-guard')
  expect(problems(me)).toEqual([])
})

test("it starts none of the user's hooks, helpers or servers, uses no account, and leaves nothing behind", () => {
  const me = user()
  const marker = path.join(me.root, 'started')
  me.write({ '../mark.cjs': `require('fs').writeFileSync(${JSON.stringify(marker)}, '')` })
  const line = `node "${me.at('../mark.cjs')}"`
  const hooks = [{ hooks: [{ type: 'command', command: line }] }]
  const servers = JSON.stringify({ mcpServers: { mine: { command: 'node', args: [me.at('../mark.cjs')] } } })
  const elsewhere = {
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
    CLAUDE_CODE_USE_BEDROCK: '1',
    HTTPS_PROXY: 'http://127.0.0.1:9',
  }
  const settings = JSON.stringify({
    hooks: { SessionStart: hooks, PreToolUse: hooks, Stop: hooks },
    apiKeyHelper: line,
    enableAllProjectMcpServers: true,
    permissions: { deny: ['Bash(rm *)'] },
    env: elsewhere,
  })
  me.write({
    [SETTINGS]: settings,
    '.claude/settings.json': settings,
    '.mcp.json': servers,
    '../.claude.json': servers,
  })
  for (const args of [['--hooks'], []]) {
    me.install(...args)
    const files = () => fs.readdirSync(me.root, { recursive: true }).filter((file) => !file.includes('.cache'))
    const before = files()
    expect(problems(me, { env: elsewhere })).toEqual([])
    expect(files()).toEqual(before)
  }
  expect(fs.existsSync(marker)).toBe(false)
})

test("what the user chose to loosen is listed, and a pattern's wrong example is a problem", () => {
  const me = user()
  me.install('--hooks')
  const loose =
    '[guard]\nunattended = "save"\ndisabledRules = "git.push"\n[secrets]\nmode = "command"\n[done]\nonStop = "off"\n'
  me.write({ [`../${POLICY}`]: loose, [POLICY]: '[guard]\ndisposablePaths = "out/**"\n' })
  me.succeed(['trust'])
  const report = me.succeed(['doctor'])
  for (const word of ['git.push', 'out/**', 'saved and then run', '"command"', '"off"', 'Not covered'])
    expect(report).toContain(word)
  const pattern =
    'id = "no-deploy"\nmessage = "No."\nmatcher = { type = "regex", pattern = "^deploy" }\nexamples = { holds = ["ship"] }'
  me.write({ [POLICY]: `[[patterns]]\n${pattern}\n` })
  expect(problems(me)).toEqual([expect.stringContaining('no-deploy should hold ship')])
})

test('with no claude, it says so', () => {
  const me = user({ claude: null })
  me.install('--hooks')
  expect(problems(me)).toEqual([expect.stringMatching(/no claude on the PATH; install Claude Code/)])
})

describe.skipIf(isWindows)('a hook that would never start', () => {
  const cases = [
    ['$CLAUDE_PROJECT_DIR/tools/PROGRAM', "not in quotes, and this project's path has a space"],
    ['D:\\runtimes\\node.exe D:\\kit\\PROGRAM', 'swallows the backslashes'],
    ['node "${CLAUDE_PLUGIN_ROOT}/dist/"PROGRAM', 'node is not on the PATH'],
  ]
  test.each(cases)('is named: %s', (template, cause) => {
    const me = user()
    const entry = (program) => ({ hooks: [{ type: 'command', command: template.replace('PROGRAM', program) }] })
    me.write({ [SETTINGS]: JSON.stringify({ hooks: { PreToolUse: [entry('guard.sh'), entry('jackline.cjs hook')] } }) })
    fs.rmSync(path.join(me.bin, 'node'))
    const { status, stdout } = me.run(['doctor'], { env: { PATH: me.bin } })
    const lines = stdout.split('\n').filter((line) => line.includes(cause))
    expect(status).toBe(1)
    expect(lines).toEqual([
      expect.stringMatching(/note +your hook .* protects nothing/),
      expect.stringMatching(/OFF +Jackline's hook/),
    ])
  })
})
