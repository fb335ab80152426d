// Gathers the code that a database client is given: by flag, by file, or on its standard input.

import { CannotTell } from '../../../../limits.ts'
import { baseName } from '../../../../paths.ts'
import { inputOf } from '../../../../shell/programs/input.ts'
import { isKnown } from '../../../../shell/unknown.ts'
import { type Invocation, listed } from '../invocation.ts'
import { SqlSession } from './session.ts'
import type { Dialect } from './statements.ts'

const MOST_FILES = 20

/** The texts, then the files' contents. With neither, the standard input. */
export async function codeOf(
  invocation: Invocation,
  texts: readonly string[],
  paths: readonly string[],
): Promise<string[]> {
  const { world } = invocation.surroundings.launcher
  const code = [...texts]
  for (const path of texts.length + paths.length > 0 ? paths : ['-']) {
    const input = inputOf(invocation.call, [path === '/dev/stdin' ? '-' : path], world)
    const { text } = await input.read()
    if (!isKnown(text)) await checkReadable(input.copies ?? [], invocation)
    code.push(text)
  }
  // This earns a second reading, in which files and variables can be seen.
  if (!code.every(isKnown)) world.meetUnknownCode()
  return code
}

/** A large dump is the likeliest of all files to drop tables, so it must not pass for want of being read. */
async function checkReadable(paths: readonly string[], { surroundings: { files } }: Invocation): Promise<void> {
  for (const path of paths) {
    const seen = await files.stat(path, true)
    const isOnDisk = seen?.kind === 'file' && seen.size > 0
    if (isOnDisk && !isKnown(await files.read(path))) throw new CannotTell(`${baseName(path)} is too large to read`)
  }
}

/** Undefined when nothing would be lost. */
export async function sqlLoss(
  invocation: Invocation,
  dialect: Dialect,
  texts: readonly string[],
  paths: readonly string[] = [],
): Promise<string | undefined> {
  const session = new SqlSession(dialect)
  for (const sql of await codeOf(invocation, texts, paths)) session.run(sql)
  for (let at = 0; at < Math.min(session.included.length, MOST_FILES); at++) {
    for (const sql of await codeOf(invocation, [], session.included.slice(at, at + 1))) session.run(sql)
  }
  return listed(session.lost()) || undefined
}

/** For a tool that has one option for SQL and another for a file of it. */
export function sqlLossByFlags(
  invocation: Invocation,
  dialect: Dialect,
  text: string,
  file = '--file',
): Promise<string | undefined> {
  const given = (spellings: string): string[] => [invocation.flag(spellings)].filter((value) => value !== undefined)
  return sqlLoss(invocation, dialect, given(text), given(file))
}
