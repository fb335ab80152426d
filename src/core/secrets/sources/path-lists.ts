// The classic hook's patterns and allowlist files: one extended regular expression a line.

import type { Inspection } from '../../guard/inspection.ts'
import { child, fromNative, resolveFrom } from '../../paths.ts'
import { readPolicyFile } from '../../policy/files.ts'
import { policyFolderOf } from '../../policy/layers.ts'
import { isTrusted } from '../../policy/trust.ts'
import { translateRegex } from '../../shell/programs/regex.ts'
import { plainText } from './env-file.ts'
import type { PathLists } from './protection.ts'

export async function readPathLists(top: string, inspection: Inspection): Promise<PathLists> {
  const { host, places, disk } = inspection
  const project = await policyFolderOf(top, inspection)
  const read = async (ending: string, variable: string): Promise<{ users: RegExp[]; projects: RegExp[] }> => {
    const named = await host.variable(variable)
    const inFolder = (folder: string | undefined): string | undefined =>
      folder && child(folder, `.claude/secret-shield.${ending}`)
    const users = named ? resolveFrom(places.cwd, fromNative(named, disk.platform)) : inFolder(places.home)
    return { users: await patternsIn(users, inspection), projects: await patternsIn(inFolder(project), inspection) }
  }
  const patterns = await read('patterns', 'SECRET_SHIELD_PATTERNS_FILE')
  const allowed = await read('allowlist', 'SECRET_SHIELD_ALLOWLIST_FILE')
  const mayLoosen = allowed.projects.length > 0 && (await isTrusted(project, inspection))
  return {
    patterns: [...patterns.users, ...patterns.projects],
    replacesBuiltIn: patterns.users.length > 0,
    allowed: [...allowed.users, ...(mayLoosen ? allowed.projects : [])],
  }
}

async function patternsIn(path: string | undefined, inspection: Inspection): Promise<RegExp[]> {
  const text = path && (await readPolicyFile(path, inspection))
  return plainText(text ?? '')
    .split('\n')
    .flatMap((line, at) => {
      if (/^\s*(?:#|$)/.test(line)) return []
      try {
        return new RegExp(translateRegex(line.trim(), true), 'i')
      } catch {
        throw new Error(`${inspection.places.show(path ?? '')}, line ${at + 1}, is not a regular expression`)
      }
    })
}
