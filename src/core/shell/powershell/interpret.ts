import { CannotTell } from '../../limits.ts'
import type { Script } from '../world.ts'

export function readPowerShell(_source: string): Script {
  throw new CannotTell('PowerShell commands cannot be read, only Bash')
}
