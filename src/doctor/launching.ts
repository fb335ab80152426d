// Why a hook would never start, read from its text. Nothing is run, so the user's other hooks can be looked at too.

import fs from 'node:fs'
import path from 'node:path'
import { splitQuoted } from '../core/shell/quote.ts'
import { type Hook, wordsOf } from '../install/entries.ts'
import { isOnPath } from '../install/programs.ts'
import { PLATFORM } from '../node/node-host.ts'

const PROJECT_VARIABLE = /\$\{CLAUDE_PROJECT_DIR\}|\$CLAUDE_PROJECT_DIR\b/g
const RUNTIME = /^(?:node|jackline|npx|bun|deno|python3?|uvx?)$/

export function inProject(word: string, project: string): string {
  return word.replace(PROJECT_VARIABLE, () => project)
}

export function whyItCannotStart({ handler, part }: Hook, project: string): string | undefined {
  const isForShell = !Array.isArray(handler.args)
  const [line = ''] = wordsOf(handler)
  const unquoted = isForShell ? line.replace(/'[^']*'|"(?:\\.|[^"\\])*"/g, "''") : ''
  if (/\s/.test(project) && inProject(unquoted, '') !== unquoted)
    return "$CLAUDE_PROJECT_DIR is not in quotes, and this project's path has a space"
  if (/(?:^|\s)[A-Za-z]:\\\w/.test(unquoted)) return 'the shell swallows the backslashes of its unquoted path'

  const words = (isForShell ? splitQuoted(line.replace(/^& /, '')) : wordsOf(handler)).map((word) =>
    inProject(word, project),
  )
  const [program = ''] = words
  if (RUNTIME.test(program) && !isOnPath(program)) return `${program} is not on the PATH`
  // Another hook's arguments may be files that it makes, and only Git Bash knows where `/usr` is on Windows.
  const needed = part
    ? words.filter(
        (word, at) =>
          at === 0 || /(?:node|node\.exe|jackline\.cjs)$/.test(word) || words[at + 1]?.endsWith('jackline.cjs'),
      )
    : [program]
  const isCheckable = (word: string): boolean =>
    path.isAbsolute(word) &&
    !/[$*;|&]/.test(isForShell && !part ? word : '') &&
    !(PLATFORM === 'windows' && word.startsWith('/'))
  const missing = needed.find((word) => isCheckable(word) && !fs.existsSync(word))
  if (missing === undefined) return undefined
  const isNode = words[words.indexOf(missing) + 1]?.endsWith('jackline.cjs')
  return isNode ? `Node has moved: ${missing} is gone` : `${missing} is gone`
}
