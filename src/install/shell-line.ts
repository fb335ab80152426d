import { commandLine } from '../core/shell/quote.ts'

export function shellLine(words: readonly string[], isPowerShell: boolean): string {
  if (!isPowerShell) return commandLine(words)
  return `& ${words.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`)).join(' ')}`
}

/**
 * For an agent that takes only a command line. Every agent refuses a call after exit code 2, and only warns after 1.
 * Gemini CLI would take the 127 of a missing program for a refusal of the user's prompt.
 */
export function hookLine(words: readonly string[], isGate: boolean, isPowerShell: boolean): string {
  const exit = `exit ${isGate ? 2 : 1}`
  return shellLine(words, isPowerShell) + (isPowerShell ? `; if (-not $?) { ${exit} }` : ` || ${exit}`)
}
