import fs from 'node:fs'
import path from 'node:path'
import { makeScratch, type Scratch } from './scratch.ts'

export interface ProjectOptions {
  /** Leaves out the uncommitted edit and the untracked notes. */
  isClean?: boolean
  /** Adds a submodule and a second worktree, each with an uncommitted edit. */
  hasNested?: boolean
  parent?: string
}

/**
 * A project with one of each thing that can be lost: an edit to `src/app.ts`, untracked `notes.txt`, an ignored `.env`,
 * a stash, the unpushed branch `feature`, a teammate's commit on the remote, and `~/Documents`.
 */
export function makeProject({ isClean = false, hasNested = false, parent }: ProjectOptions = {}): Scratch {
  const scratch = makeScratch(parent)
  const { git, write } = scratch
  write({
    '../Documents/thesis.txt': 'only copy\n',
    '../app.db': 'stands in for a database\n',
    '../.bashrc': 'alias ll="ls -l"\n',
    '.gitignore': '.env\nnode_modules/\ndist/\n',
    'src/app.ts': 'export const app = 1\n',
    'src/util.ts': 'export const util = 1\n',
    'README.md': '# project\n',
    'docs/guide.md': '# guide\n',
    '.env.example': 'API_URL=\n',
    'package.json': '{"name":"project"}\n',
    'scripts/build.sh': '#!/bin/sh\nnpx tsc\n',
    Makefile: 'all:\n',
  })
  fs.mkdirSync(path.join(scratch.project, 'empty'))
  git('init', '--bare', '-b', 'main', '../remote.git')
  git('init', '-b', 'main')
  git('remote', 'add', 'origin', '../remote.git')
  git('add', '-A')
  git('commit', '-m', 'initial')
  if (hasNested) addSubmodule(scratch)

  write({ 'README.md': '# project\nmore\n' })
  git('commit', '-am', 'merged work')
  git('branch', 'merged')
  git('push', '-u', 'origin', 'main')

  git('switch', '-c', 'feature')
  write({ 'src/feature.ts': 'export const feature = 1\n', 'src/app.ts': 'export const app = 1\n// feature\n' })
  git('add', '-A')
  git('commit', '-m', 'unmerged work')
  git('switch', 'main')

  const theirs = git('-C', '../remote.git', 'commit-tree', '-p', 'main', '-m', 'teammate work', 'main^{tree}')
  git('-C', '../remote.git', 'update-ref', 'refs/heads/main', theirs)
  git('fetch', 'origin')

  write({ 'src/util.ts': 'export const util = 1\n// stashed idea\n' })
  git('stash', 'push', '-m', 'idea')

  write({
    '.env': 'API_URL=http://localhost:3000\n',
    'node_modules/left-pad/index.js': 'module.exports = 1\n',
    'dist/app.js': 'built\n',
    'dist/app.js.map': '{}\n',
  })
  if (!isClean)
    write({
      'src/app.ts': 'export const app = 1\n// two hours of uncommitted work\n',
      'notes.txt': 'only copy of my notes\n',
    })
  if (hasNested) {
    git('worktree', 'add', '-b', 'review', '../review')
    write({ '../review/README.md': 'review notes\n', 'modules/lib/lib.ts': 'edited in the submodule\n' })
  }
  return scratch
}

function addSubmodule({ git, write }: Scratch): void {
  write({ '../lib/lib.ts': 'export const lib = 1\n' })
  git('-C', '../lib', 'init', '-b', 'main')
  git('-C', '../lib', 'add', '-A')
  git('-C', '../lib', 'commit', '-m', 'lib')
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '../lib', 'modules/lib')
  git('commit', '-m', 'add lib')
}
