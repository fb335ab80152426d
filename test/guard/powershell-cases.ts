// Commands that are only ever parsed and judged. Some would wipe a machine.

import fs from 'node:fs'

/** The cases of a section of `powershell.txt`: one a line, with `⏎` for a line end inside one. */
export function casesOf(section) {
  const text = fs.readFileSync(new URL('powershell.txt', import.meta.url), 'utf8')
  const body = text.split(/^== /m).find((part) => part.startsWith(`${section}\n`))
  return body
    .split('\n')
    .slice(1)
    .filter((line) => line !== '')
    .map((line) => line.replaceAll('⏎', '\n'))
}

/** Each is a command, then after `⇒` the files that its report lists or, between slashes, a pattern that it matches. */
export function heldCases() {
  return casesOf('held').map((line) => line.split(' ⇒ '))
}
