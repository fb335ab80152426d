import { archiveRule } from './archive.ts'
import { copyRule, linkRule } from './copy.ts'
import { CREATORS } from './create.ts'
import { crontabRule } from './crontab.ts'
import { diskRule } from './disks.ts'
import { outputRule } from './output.ts'
import { overwriteRule, redirectRule } from './overwrite.ts'
import { permissionsRule } from './permissions.ts'
import { removeRule } from './remove.ts'
import { rsyncRule } from './rsync.ts'
import type { Reader } from './rule.ts'

export const FILE_READERS: readonly Reader[] = [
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
  ...CREATORS,
]
