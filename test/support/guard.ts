import { spawnSync } from 'node:child_process'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { makeProject } from '../../harness/project.ts'
import { JACKLINE } from '../../harness/scratch.ts'
import { judge } from '../../src/core/guard/judge.ts'
import { nodeHost, PLATFORM } from '../../src/node/node-host.ts'

// Commands given to these helpers are only judged, never run.

export function check(
  scratch,
  command,
  { cwd = scratch.project, env = {}, host = {}, platform = PLATFORM, language } = {},
) {
  return judge({
    command,
    language,
    host: { ...nodeHost({ ...scratch.env, ...env }), ...host },
    locate: async () => ({ cwd, project: cwd, platform }),
  })
}

export function jackline(scratch, args, input = '', env = {}) {
  const options = { cwd: scratch.project, env: { ...scratch.env, ...env }, input, encoding: 'utf8', maxBuffer: 2 ** 28 }
  return spawnSync(process.execPath, [JACKLINE, ...args], options)
}

/** The files, commit subjects and stashes that a report lists. */
export function named(report) {
  const rows = [...report.matchAll(/^ {2}(.+?) {2,}(.+)$/gm)]
  return rows.map(([, first, rest]) => (/^[0-9a-f]{7,}$/.test(first) ? rest.replace(/ \(dev\)$/, '') : first)).sort()
}

/** A project for one test. */
export function project(options) {
  const scratch = makeProject(options)
  onTestFinished(scratch.remove)
  return scratch
}

/** A project for all the tests of a file or a group, which must not change it. */
export function sharedProject(options, prepare) {
  const scratch = {}
  beforeAll(() => {
    Object.assign(scratch, makeProject(options))
    prepare?.(scratch)
  })
  afterAll(() => scratch.remove())
  return scratch
}

/** Each row is a command, then exactly what its report lists, or a pattern that the report matches. */
export function holds(scratch, rows) {
  test.each(rows.map(([command, ...lost]) => [command, lost]))('holds %j', async (command, lost) => {
    const { verdict, report } = await check(scratch, command)
    expect(verdict).toBe('hold')
    if (lost[0] instanceof RegExp) expect(report).toMatch(lost[0])
    else expect(named(report), report).toEqual(lost.sort())
  })
}

export function passes(scratch, commands) {
  test.each(commands)('passes %j', async (command) => {
    expect(await check(scratch, command)).toEqual({ verdict: 'pass', rules: [], report: '' })
  })
}

export function isInstalled(program, purpose, args = ['--version']) {
  const isThere = process.platform !== 'win32' && spawnSync(program, args).error === undefined
  if (!isThere) process.stderr.write(`Skipped ${purpose}: ${program} is not available.\n`)
  return isThere
}
