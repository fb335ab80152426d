import { readBash } from './bash/interpret.ts'
import type { Script } from './world.ts'

export type Language = 'bash' | 'powershell'

export function languageOf(tool: unknown): Language {
  return /^\s*powershell\s*$/i.test(String(tool)) ? 'powershell' : 'bash'
}

export async function readScript(source: string, language: Language): Promise<Script> {
  return language === 'powershell'
    ? (await import('./powershell/interpret.ts')).readPowerShell(source)
    : readBash(source)
}
