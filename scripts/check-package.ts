// Installs the working tree from a git URL, as a user would, and has the result guard a scratch home.
// It needs the npm registry, which the tests do not.

import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { makeScratch, REPO } from '../harness/scratch.ts'

const scratch = makeScratch()
try {
  const prefix = path.join(scratch.root, 'prefix')
  scratch.git('init', '--quiet')
  scratch.git('--work-tree', REPO, 'add', '--all')
  scratch.git('commit', '--quiet', '--message', 'The working tree')
  const url = `git+${pathToFileURL(scratch.project)}`
  execFileSync('npm', ['install', '--global', '--install-links', '--prefix', prefix, url], {
    cwd: scratch.root,
    stdio: 'inherit',
  })
  const env = { ...scratch.env, PATH: [path.join(REPO, 'node_modules/.bin'), scratch.env.PATH].join(path.delimiter) }
  const options = { cwd: scratch.project, env, stdio: 'inherit' } as const
  execFileSync(path.join(prefix, 'bin/jackline'), ['install', '--yes'], options)
  fs.rmSync(prefix, { recursive: true })
  execFileSync(path.join(scratch.home, '.local/share/jackline/jackline.cjs'), ['doctor'], options)
} finally {
  scratch.remove()
}
