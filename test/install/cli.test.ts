import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { REPO } from '../../harness/scratch.ts'
import { splitQuoted } from '../../src/core/shell/quote.ts'
import { isOnPath } from '../../src/install/programs.ts'
import { user } from './support.ts'

function commandsOf(me) {
  return [
    ...me
      .succeed(['--help'])
      .split('COMMANDS')[1]
      .matchAll(/^ {2}([a-z-]+) /gm),
  ].map(([, name]) => name)
}

test("each command's help has examples, which use only its own flags", () => {
  const me = user()
  const commands = commandsOf(me)
  expect(commands).toEqual(expect.arrayContaining(['install', 'uninstall', 'doctor', 'hook', 'completions']))
  for (const command of commands) {
    const help = me.succeed([command, '--help'])
    const [, examples = '', flags] = /\nExamples:\n(.+?)\n\nFLAGS(.*)/s.exec(help) ?? []
    const used = [...examples.matchAll(new RegExp(`jackline ${command}\\b([^|\\n)]*)`, 'g'))]
    expect(used.length, command).toBeGreaterThan(0)
    for (const word of used.flatMap(([, rest]) => splitQuoted(rest)))
      if (word.startsWith('--')) expect(flags, command).toMatch(new RegExp(`${word}\\b`))
  }
  expect(me.succeed(['help', 'doctor'])).toBe(me.succeed(['doctor', '--help']))
})

test("--version is the package's", () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(REPO, 'package.json'), 'utf8'))
  expect(user().succeed(['--version'])).toBe(`${version}\n`)
})

test.each([
  [['docter'], 'did you mean `doctor`?'],
  [['unistall'], 'did you mean `uninstall`?'],
  [['xyzzy\x1b[2J'], 'xyzzy\\x1b[2J; jackline --help lists them'],
  [['doctor', '--jsn'], 'did you mean --json?'],
  [['install', '--agent', 'codx', '--scope', 'x'], 'did you mean "codex"'],
  [['completions', 'csh'], 'bash, zsh, fish, powershell'],
])('%j is one line and exit 2', (args, message) => {
  const { status, stdout, stderr } = user().run(args)
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(/^jackline: .*\n$/)
  expect(stderr).toContain(message)
})

const LINES = {
  'jackline doc': ['doctor'],
  'jackline install --agent c': ['claude', 'codex', 'copilot', 'cursor'],
  'jackline install bl': ['blast-guard'],
  'jackline uninstall --pu': ['--purge'],
}

/** Each prints what its shell would offer for one line. Zsh has no such call, so its two builtins are stood in for. */
const SHELLS = {
  bash: [
    'bash',
    (line) =>
      `COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); $(complete -p jackline | grep -o '_jackline'); echo "\${COMPREPLY[*]}"`,
  ],
  zsh: [
    'zsh',
    (line) =>
      `words=(${line}); CURRENT=$#words; compadd() { shift; print -r -- \${(M)@:#$words[-1]*} }; $_comps[jackline]`,
  ],
  fish: [
    'fish',
    (line) => `echo (complete -C '${line}' | cut -f1 | string match -- (string split ' ' '${line}')[-1]'*')`,
  ],
  powershell: ['pwsh', (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText -join ' '`],
}

test.for(Object.keys(SHELLS))('%s completes commands, flags, their values and mods', (shell, { skip }) => {
  const [program, ask] = SHELLS[shell]
  skip(!isOnPath(program), `${program} is not installed`)
  const me = user()
  const script = [me.succeed(['completions', shell]), ...Object.keys(LINES).map(ask)].join('\n')
  me.write({ '../try.ps1': script })
  const { stdout, stderr } = spawnSync(program, [me.at('../try.ps1')], {
    cwd: me.project,
    env: me.env,
    encoding: 'utf8',
  })
  expect(stderr).toBe('')
  expect(
    stdout
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(' ').sort()),
  ).toEqual(Object.values(LINES))
})
