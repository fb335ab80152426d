// The tests script the same model that `jackline doctor` does.

import type { ToolUse } from '../src/doctor/model.ts'

export * from '../src/doctor/model.ts'

export function bash(command: string): ToolUse {
  return { tool: 'Bash', input: { command } }
}
