import type { Call } from '../../shell/world.ts'
import { archiveRule } from './archive.ts'
import { consentRule } from './consent.ts'
import { copyRule, linkRule } from './copy.ts'
import { CREATORS } from './create.ts'
import { crontabRule } from './crontab.ts'
import { diskRule } from './disks.ts'
import { checkoutRule } from './git/checkout.ts'
import { cleanRule } from './git/clean.ts'
import { readGit } from './git/dispatch.ts'
import { FILE_QUERIES } from './git/file-queries.ts'
import { historyRule } from './git/history.ts'
import { integrateRule } from './git/integrate.ts'
import { pushRule } from './git/push.ts'
import { REF_QUERIES } from './git/ref-queries.ts'
import { refRule } from './git/refs.ts'
import { resetRule } from './git/reset.ts'
import { reverseRule } from './git/reverse.ts'
import { SAVERS } from './git/save.ts'
import { stashRule } from './git/stash.ts'
import { submoduleRule } from './git/submodules.ts'
import { trackedFileRule } from './git/tracked-files.ts'
import { worktreeRule } from './git/worktrees.ts'
import { outputRule } from './output.ts'
import { overwriteRule, redirectRule } from './overwrite.ts'
import { permissionsRule } from './permissions.ts'
import { removeRule } from './remove.ts'
import { rsyncRule } from './rsync.ts'
import { isRule, NOTHING, type Reader, type Reading, type Rule, type Surroundings } from './rule.ts'
import { SERVICE_READERS } from './services/index.ts'
import { WINDOWS_READERS } from './windows/index.ts'

export const RULES: readonly Rule[] = [
  removeRule,
  redirectRule,
  overwriteRule,
  outputRule,
  archiveRule,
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
  integrateRule,
  pushRule,
  historyRule,
  worktreeRule,
  submoduleRule,
  consentRule,
  ...WINDOWS_READERS.filter(isRule),
  ...SERVICE_READERS.filter(isRule),
]

const READERS = new Map<string, Reader>(
  [...RULES, ...CREATORS, ...SAVERS, ...FILE_QUERIES, ...REF_QUERIES, ...WINDOWS_READERS, ...SERVICE_READERS].flatMap(
    (reader) => reader.programs.map((program): [string, Reader] => [program, reader]),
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
