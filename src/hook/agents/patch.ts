// The patch format of Codex and Copilot, as the calls that would have the same effect.

import { CannotTell } from '../../core/limits.ts'
import { commandLine } from '../../core/shell/quote.ts'
import type { Call } from './adapter.ts'

/** A tool that deletes a file loses what `rm` would. */
export function deletionOf(path: unknown): Call {
  if (typeof path !== 'string') throw new CannotTell('the hook event names no file to delete')
  return { tool: 'Bash', input: { command: commandLine(['rm', '-r', '--', path]) } }
}

export function callsOfPatch(patch: unknown): Call[] {
  if (typeof patch !== 'string') throw new CannotTell('the hook event has no text for its patch')
  const sections = patch.replaceAll('\r\n', '\n').split(/^(?=[ \t]*\*\*\* (?:Add|Update|Delete) File: )/m)
  const files = sections.flatMap((section) => {
    const [, action, path = '', body = ''] = /^\s*\*\*\* (Add|Update|Delete) File: ([^\n]+)(.*)/s.exec(section) ?? []
    return action ? { action, path: path.trim(), body } : []
  })
  return files.flatMap(({ action, path, body }, at): Call | Call[] => {
    // Deleting a file and adding it again is how a patch rewrites one.
    const isRewritten = files.slice(at).some((other) => other.action === 'Add' && other.path === path)
    if (action === 'Delete') return isRewritten ? [] : deletionOf(path)
    if (action === 'Add') return { tool: 'Write', input: { file_path: path, content: `${side(body, '+')}\n` } }
    const edits = body
      .split(/^@@.*$/m)
      .map((hunk) => ({ old_string: side(hunk, '-'), new_string: side(hunk, '+') }))
      .filter((edit) => edit.old_string !== edit.new_string)
    const target = /^\*\*\* Move to: (.+)$/m.exec(body)?.[1]?.trim()
    const move = target ? [{ tool: 'Bash', input: { command: commandLine(['mv', '--', path, target]) } }] : []
    return [{ tool: 'MultiEdit', input: { file_path: path, edits } }, ...move]
  })
}

/** A hunk's text before or after the change. */
function side(hunk: string, sign: '+' | '-'): string {
  return hunk
    .replace(/^\n|\n$/g, '')
    .split('\n')
    .filter((line) => line === '' || line.startsWith(' ') || line.startsWith(sign))
    .map((line) => line.slice(1))
    .join('\n')
}
