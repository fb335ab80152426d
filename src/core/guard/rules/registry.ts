import { groupBy } from '../../batches.ts'
import { once } from '../../remember.ts'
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
import { escapeRule, inlineCode } from './inline-code.ts'
import { outputRule } from './output.ts'
import { overwriteRule, redirectRule } from './overwrite.ts'
import { permissionsRule } from './permissions.ts'
import { removeRule } from './remove.ts'
import { rsyncRule } from './rsync.ts'
import { isRule, NOTHING, type Reader, type Reading, type Rule, type Surroundings } from './rule.ts'
import { just } from './scripts/just.ts'
import { make } from './scripts/make.ts'
import { packageScripts } from './scripts/package-scripts.ts'
import { readExecutable, shellFiles } from './scripts/shell-files.ts'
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
  escapeRule,
  ...WINDOWS_READERS.filter(isRule),
  ...SERVICE_READERS.filter(isRule),
]

const readersOf = once(() => {
  const others = [...CREATORS, ...SAVERS, ...FILE_QUERIES, ...REF_QUERIES, ...WINDOWS_READERS, ...SERVICE_READERS]
  const readers = new Set<Reader>([...RULES, ...others, inlineCode, shellFiles, packageScripts, make, just])
  const claims = [...readers].flatMap((reader) => reader.programs.map((program) => ({ program, reader })))
  return groupBy(claims, ({ program }) => program)
})

export function readCall(call: Call, surroundings: Surroundings): Promise<Reading> | Reading {
  return call.program === 'git' ? readGit(call, surroundings, readProgram) : readProgram(call, surroundings)
}

/** Each reader that claims the program is asked in turn, until one has something to say. */
async function readProgram(call: Call, surroundings: Surroundings): Promise<Reading> {
  const dashes = call.args.indexOf('--')
  if (call.args.some((arg, at) => arg === '--help' && (dashes < 0 || at < dashes))) return NOTHING
  // `mkfs.ext4`, `newfs_apfs` and `python3.12` are also read by the name of their family.
  const names = new Set([call.program, call.program.replace(/(?<=^mkfs|^newfs)[._].*|(?<=^python)[\d.]+$/, '')])
  const readers = new Set([...names].flatMap((name) => readersOf().get(name) ?? []).map(({ reader }) => reader))
  for (const reader of readers) {
    const reading = await reader.read(call, surroundings)
    if (reading !== NOTHING) return { ...reading, rule: isRule(reader) ? reader : undefined }
  }
  return readers.size === 0 ? readExecutable(call, surroundings) : NOTHING
}
