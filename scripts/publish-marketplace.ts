// Commits dist/marketplace to a branch of a repository, from which Claude Code installs the mods with no Node.
// Usage: tsx scripts/publish-marketplace.ts REMOTE BRANCH

import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const [remote, branch] = process.argv.slice(2)
if (!remote || !branch) throw new Error('Usage: tsx scripts/publish-marketplace.ts REMOTE BRANCH')

const root = path.resolve(import.meta.dirname, '..')
const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'))
const repository = fs.mkdtempSync(path.join(os.tmpdir(), 'jackline-'))
const env = { ...process.env, GIT_DIR: repository, GIT_WORK_TREE: path.join(root, 'dist/marketplace') }

function git(...args: string[]): string {
  return execFileSync('git', args, { env, cwd: env.GIT_WORK_TREE, encoding: 'utf8' }).trim()
}

try {
  git('init', '--quiet')
  // Each release follows the one before, so that users' clones can be pulled.
  const hasBranch = git('ls-remote', '--heads', remote, `refs/heads/${branch}`) !== ''
  if (hasBranch) git('fetch', '--quiet', '--depth=1', remote, `refs/heads/${branch}`)
  git('add', '--all', '--force')
  const parent = hasBranch ? ['-p', 'FETCH_HEAD'] : []
  const commit = git('commit-tree', ...parent, '-m', `Jackline ${version}`, git('write-tree'))
  git('push', '--quiet', remote, `${commit}:refs/heads/${branch}`)
} finally {
  fs.rmSync(repository, { recursive: true, force: true })
}
