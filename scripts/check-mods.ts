// Has Claude Code validate the built marketplace and each plugin in it.

import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { CLAUDE, claudeEnv } from '../harness/claude.ts'
import { makeScratch, REPO } from '../harness/scratch.ts'

const marketplace = path.join(REPO, 'dist/marketplace')
const plugins = fs.readdirSync(path.join(marketplace, 'plugins')).map((name) => path.join(marketplace, 'plugins', name))
const scratch = makeScratch()
try {
  for (const folder of [marketplace, ...plugins]) {
    execFileSync(CLAUDE, ['plugin', 'validate', '--strict', folder], {
      cwd: scratch.project,
      env: claudeEnv(scratch),
      stdio: 'inherit',
    })
  }
} finally {
  scratch.remove()
}
