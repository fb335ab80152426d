import type { Call } from '../../shell/world.ts'
import { archiveReader } from './archive.ts'
import { copyRule, linkRule } from './copy.ts'
import { CREATORS } from './create.ts'
import { crontabRule } from './crontab.ts'
import { diskRule } from './disks.ts'
import { cleanRule } from './git/clean.ts'
import { checkoutRule, resetRule, reverseRule, trackedFileRule } from './git/discard.ts'
import { readGit } from './git/dispatch.ts'
import { historyRule } from './git/history.ts'
import { pushRule } from './git/push.ts'
import { QUERIES } from './git/queries.ts'
import { refRule } from './git/refs.ts'
import { SAVERS } from './git/save.ts'
import { stashRule } from './git/stash.ts'
import { submoduleRule, worktreeRule } from './git/worktrees.ts'
import { overwriteRule, redirectRule } from './overwrite.ts'
import { permissionsRule } from './permissions.ts'
import { removeRule } from './remove.ts'
import { rsyncRule } from './rsync.ts'
import { isRule, NOTHING, type Reader, type Reading, type Rule, type Surroundings } from './rule.ts'

export const RULES: readonly Rule[] = [
  removeRule,
  redirectRule,
  overwriteRule,
  copyRule,
  linkRule,
  rsyncRule,
  diskRule,
  permissionsRule,
  crontabRule,
  resetRule,
  checkoutRule,
  trackedFileRule,
  reverseRule,
  cleanRule,
  stashRule,
  refRule,
  pushRule,
  historyRule,
  worktreeRule,
  submoduleRule,
]

const READERS = new Map<string, Reader>(
  [...RULES, ...CREATORS, archiveReader, ...SAVERS, ...QUERIES].flatMap((reader) =>
    reader.programs.map((program): [string, Reader] => [program, reader]),
  ),
)

export function readCall(call: Call, surroundings: Surroundings): Promise<Reading> | Reading {
  return call.program === 'git' ? readGit(call, surroundings, readProgram) : readProgram(call, surroundings)
}

async function readProgram(call: Call, surroundings: Surroundings): Promise<Reading> {
  // `mkfs.ext4` and `newfs_apfs` are read as `mkfs` and `newfs`.
  const reader = READERS.get(call.program.replace(/(?<=^mkfs|^newfs)[._].*/, ''))
  const dashes = call.args.indexOf('--')
  const isHelp = call.args.some((arg, at) => arg === '--help' && (dashes < 0 || at < dashes))
  if (!reader || isHelp) return NOTHING
  return { ...(await reader.read(call, surroundings)), rule: isRule(reader) ? reader : undefined }
}
