import type { Inspection } from '../guard/inspection.ts'

export const POLICY_FILE = '.claude/agent-guard.toml'

/** All of a project's files that can loosen a guard. */
export const PROJECT_FILES = [POLICY_FILE, '.claude/secret-shield.allowlist']

/** Undefined when there is none. */
export async function readPolicyFile(path: string, { disk, places }: Inspection): Promise<string | undefined> {
  if (!(await disk.stat(path))) return undefined
  const text = await disk.read((await disk.realPath(path)) ?? path)
  if (text === undefined) throw new Error(`${places.show(path)} is not a file of at most 1 MB`)
  if (text.includes('\0')) throw new Error(`${places.show(path)} is not saved as UTF-8`)
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
}
