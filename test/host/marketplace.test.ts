import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { CLAUDE, claudeEnv } from '../../harness/claude.ts'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { REPO } from '../../harness/scratch.ts'
import { project } from '../support/guard.ts'

test.each(['blast-guard', 'jackline'])('installing %s from the built marketplace turns the guard on', async (name) => {
  const scratch = project()
  const claude = (...args) =>
    execFileSync(CLAUDE, args, { cwd: scratch.project, env: claudeEnv(scratch), stdio: 'pipe' })
  claude('plugin', 'marketplace', 'add', path.join(REPO, 'dist/marketplace'))
  claude('plugin', 'install', `${name}@jackline`)
  const { results } = await runHeadless({ scratch, replies: [bash('rm notes.txt')] })
  expect(results[0].text).toContain('jackline guard: held')
  expect(scratch.read('notes.txt')).toBeDefined()
})
