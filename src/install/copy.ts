// The installed copy. Each build gets a folder of its own, and two small files say which is current, so an upgrade
// that is killed at any point leaves one whole build in use.

import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { writeFileSync } from 'atomically'
import { child } from '../core/paths.ts'
import { BUILD, CATALOGUE, catalogue } from './build.ts'
import { readText } from './settings-file.ts'

export const FAIL_CLOSED = 'fail-closed.sh'

export function copyBuild(root: string): void {
  const builds = path.join(root, 'builds')
  const launcher = path.join(root, 'jackline.cjs')
  fs.mkdirSync(builds, { recursive: true })
  const previous = /builds\/([\w-]+)\//.exec(readText(launcher) ?? '')?.[1] ?? ''
  const digest = digestOf(BUILD)
  const isCurrent = previous !== '' && digestOf(path.join(builds, previous)) === digest
  const name = isCurrent ? previous : path.basename(fs.mkdtempSync(path.join(builds, `${digest.slice(0, 8)}-`)))
  if (!isCurrent) copyFiles(BUILD, path.join(builds, name))

  const listed = catalogue()
  const plugins = listed.plugins.map((plugin) => ({
    ...plugin,
    source: `./${path.posix.join('builds', name, 'marketplace', plugin.source)}`,
  }))
  writeFileSync(child(root, CATALOGUE), `${JSON.stringify({ ...listed, plugins }, null, 2)}\n`)
  writeFileSync(child(root, FAIL_CLOSED), '#!/bin/sh\n"$@" || exit 2\n', { mode: 0o755 })
  writeFileSync(launcher, `#!/usr/bin/env node\nrequire('./builds/${name}/jackline.cjs')\n`, { mode: 0o755 })

  // A conversation that is open may still be using the build before.
  const stale = isCurrent ? [] : fs.readdirSync(builds).filter((other) => other !== name && other !== previous)
  for (const other of stale) fs.rmSync(path.join(builds, other), { recursive: true, force: true })
}

export function hasCopy(root: string): boolean {
  return fs.existsSync(path.join(root, 'builds'))
}

export function removeCopy(root: string): void {
  // The folder may also have been chosen as JACKLINE_HOME.
  for (const name of ['jackline.cjs', FAIL_CLOSED, '.claude-plugin', 'builds', 'installs.json'])
    fs.rmSync(path.join(root, name), { recursive: true, force: true })
  removeIfEmpty(root)
}

export function removeIfEmpty(folder: string): void {
  const isFolder = fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()
  if (isFolder && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
}

/** By content, not with its modes: a package store may be read-only, and the hook writes code caches beside itself. */
function copyFiles(from: string, to: string): void {
  for (const file of filesIn(from)) writeFileSync(path.join(to, file), fs.readFileSync(path.join(from, file)))
}

function digestOf(folder: string): string {
  const hash = createHash('sha256')
  for (const file of filesIn(folder).filter((name) => !name.includes('.cache')))
    hash.update(`${file}\0`).update(fs.readFileSync(path.join(folder, file)))
  return hash.digest('hex')
}

/** Without the code caches that a hook is still writing. */
function filesIn(folder: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []
  return names.filter((name) => !name.includes('.cache.') && fs.statSync(path.join(folder, name)).isFile()).sort()
}
