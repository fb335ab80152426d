import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export const REPO = path.resolve(import.meta.dirname, '..')
export const JACKLINE = path.join(REPO, 'dist/jackline.cjs')
export const BLAST_GUARD = path.join(REPO, 'dist/marketplace/plugins/blast-guard')
export const DONE_GATE = path.join(REPO, 'dist/marketplace/plugins/done-gate')
export const SECRET_GUARD = path.join(REPO, 'dist/marketplace/plugins/secret-guard')
export const PLAN_METER = path.join(REPO, 'dist/marketplace/plugins/plan-meter')
export const CACHE_METER = path.join(REPO, 'dist/marketplace/plugins/cache-meter')
export const USAGE_BAR = path.join(REPO, 'dist/marketplace/plugins/usage-bar')
export const CONTEXT_METER = path.join(REPO, 'dist/marketplace/plugins/context-meter')
export const ALL_MODS = [BLAST_GUARD, SECRET_GUARD, DONE_GATE, PLAN_METER, CACHE_METER, USAGE_BAR, CONTEXT_METER]

/** A throwaway home folder with a project in it, and an environment built from nothing. */
export interface Scratch {
  readonly root: string
  readonly home: string
  readonly project: string
  readonly env: Record<string, string>
  /** Paths are relative to the project. */
  write(files: Record<string, string>): void
  read(file: string): string | undefined
  git(...args: string[]): string
  remove(): void
}

export function makeScratch(parent = os.tmpdir()): Scratch {
  const root = fs.realpathSync.native(fs.mkdtempSync(path.join(parent, 'jackline-')))
  const [home, temp, project] = ['home', 'tmp', 'home/project'].map((name) => path.join(root, name)) as [
    string,
    string,
    string,
  ]
  for (const folder of [temp, project]) fs.mkdirSync(folder, { recursive: true })
  const person = { NAME: 'dev', EMAIL: 'dev@example.invalid', DATE: '2026-01-01T00:00:00Z' }
  const env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: home,
    TMPDIR: temp,
    GIT_CONFIG_NOSYSTEM: '1',
    ...(process.platform === 'win32'
      ? { USERPROFILE: home, TEMP: temp, SystemRoot: process.env.SystemRoot ?? '' }
      : {}),
  }
  for (const [field, value] of Object.entries(person)) {
    for (const role of ['AUTHOR', 'COMMITTER']) env[`GIT_${role}_${field}`] = value
  }
  return {
    root,
    home,
    project,
    env,
    write(files) {
      for (const [name, text] of Object.entries(files)) {
        const file = path.resolve(project, name)
        fs.mkdirSync(path.dirname(file), { recursive: true })
        fs.writeFileSync(file, text)
      }
    },
    read: (file) =>
      fs.existsSync(path.resolve(project, file)) ? fs.readFileSync(path.resolve(project, file), 'utf8') : undefined,
    git: (...args) =>
      execFileSync('git', args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 }).trim(),
    remove: () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  }
}
