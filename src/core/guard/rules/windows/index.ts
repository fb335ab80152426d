import type { Reader } from '../rule.ts'
import { copyItemRule, removeItemRule, setContentRule } from './files.ts'
import { robocopyRule } from './robocopy.ts'
import { cmdletServiceRule } from './services.ts'
import { windowsSystemRule } from './system.ts'

export const WINDOWS_READERS: readonly Reader[] = [
  removeItemRule,
  setContentRule,
  copyItemRule,
  robocopyRule,
  windowsSystemRule,
  cmdletServiceRule,
]
