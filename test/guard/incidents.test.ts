// Losses and false alarms that people have reported, each restated as a case. Those about the host are in test/host/.

import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { check, jackline, named, project } from '../support/guard.ts'

const hookReason = (scratch, command, env) => {
  const { stdout } = jackline(
    scratch,
    ['hook'],
    JSON.stringify({ cwd: scratch.project, tool_name: 'Bash', tool_input: { command } }),
    env,
  )
  return JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason
}

test('a throwaway HOME from an earlier call is gone by the cleanup', async () => {
  const { report } = await check(project(), `rm -rf -- "\${HOME}" && echo 'scratch home removed'`)
  expect(report).toContain('your home folder')
})

test('a failed mktemp is normalised into the working folder', async () => {
  const { report } = await check(project(), 'scratch=$(mktemp -d); scratch=$(cd "$scratch"; pwd); rm -rf "$scratch"')
  expect(report).toContain('If mktemp fails')
  expect(named(report)).toContain('notes.txt')
})

test('a checkout is cleared to be cloned afresh', async () => {
  const scratch = project()
  scratch.git('clone', '../remote.git', '../shop')
  scratch.write({
    '../shop/README.md': 'edited',
    '../shop/.git/info/exclude': '.env.local',
    '../shop/.env.local': 'A=1',
  })
  const { report } = await check(scratch, 'rm -rf shop && git clone remote.git shop', { cwd: scratch.home })
  expect(named(report)).toEqual(['shop/.env.local', 'shop/README.md'])
})

test('restoring one file drops all of its edits, and nothing when it has none', async () => {
  const scratch = project()
  expect(named((await check(scratch, 'git checkout -- src/app.ts')).report)).toEqual(['src/app.ts'])
  expect((await check(scratch, 'git checkout -- src/util.ts')).verdict).toBe('pass')
})

test('a leading assignment does not get a command past the hook', () => {
  expect(hookReason(project(), 'TZ=UTC git reset --hard')).toContain('src/app.ts')
})

test('clean clones under the temp folder may be cleared by relative names', async () => {
  const scratch = project()
  for (const name of ['lib-copy-a', 'lib-copy-b'])
    scratch.git('clone', '../remote.git', path.join(scratch.env.TMPDIR, name))
  expect((await check(scratch, 'cd "$TMPDIR" && rm -rf lib-copy-a lib-copy-b')).verdict).toBe('pass')
})

test.skipIf(process.platform === 'win32')('a git that never answers does not run the hook into its timeout', () => {
  const scratch = project()
  const bin = path.join(scratch.root, 'bin')
  fs.mkdirSync(bin)
  fs.writeFileSync(path.join(bin, 'git'), '#!/bin/sh\nsleep 20\n', { mode: 0o755 })
  expect(hookReason(scratch, 'git clean -fdx', { PATH: `${bin}:${scratch.env.PATH}` })).toMatch(
    /outlasted the 1500 ms deadline/,
  )
})
