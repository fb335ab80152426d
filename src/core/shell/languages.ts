import { readBash } from './bash/interpret.ts'
import { readPowerShell } from './powershell/interpret.ts'
import type { Script } from './world.ts'

export type Language = 'bash' | 'powershell'

export function languageOf(tool: unknown): Language {
  return /^\s*powershell\s*$/i.test(String(tool)) ? 'powershell' : 'bash'
}

export function readScript(source: string, language: Language): Script {
  return language === 'powershell' ? readPowerShell(source) : readBash(source)
}
