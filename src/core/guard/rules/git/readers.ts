import type { Reader } from '../rule.ts'
import { checkoutRule } from './checkout.ts'
import { cleanRule } from './clean.ts'
import { FILE_QUERIES } from './file-queries.ts'
import { historyRule } from './history.ts'
import { integrateRule } from './integrate.ts'
import { pushRule } from './push.ts'
import { REF_QUERIES } from './ref-queries.ts'
import { refRule } from './refs.ts'
import { resetRule } from './reset.ts'
import { reverseRule } from './reverse.ts'
import { SAVERS } from './save.ts'
import { stashRule } from './stash.ts'
import { submoduleRule } from './submodules.ts'
import { trackedFileRule } from './tracked-files.ts'
import { worktreeRule } from './worktrees.ts'

export const GIT_READERS: readonly Reader[] = [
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
  ...SAVERS,
  ...FILE_QUERIES,
  ...REF_QUERIES,
]
