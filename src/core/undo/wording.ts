// The few words in which a snapshot, a notice and the log say what something holds.

import type { Finding, RemoteTip } from '../guard/losses/loss.ts'
import { isKeepsake } from '../guard/losses/replaceable.ts'
import { cleaned } from '../guard/report/report.ts'
import { below, isWithin } from '../paths.ts'
import { commandLine } from '../shell/quote.ts'
import { counted, grouped } from '../text/numbers.ts'

const MOST_NAMED = 3
const LONGEST_NAME = 60

export function shownIn(project: string, path: string): string {
  return isWithin(path, project) ? below(path, project) || '.' : path
}

/** As `.env, notes.txt, src/app.ts and 4 more files`. */
export function someOf(paths: readonly string[], project: string): string {
  const first = new Set([...paths.filter(isKeepsake).slice(0, MOST_NAMED), ...paths.slice(0, MOST_NAMED)])
  const names = [...first].slice(0, MOST_NAMED).map((path) => cleaned(shownIn(project, path), LONGEST_NAME))
  const rest = paths.length - names.length
  return names.join(', ') + (rest > 0 ? ` and ${grouped(rest)} more ${rest === 1 ? 'file' : 'files'}` : '')
}

export function lossesInWords(findings: readonly Finding[], project: string): string {
  const losses = findings.map(({ loss }) => loss)
  const paths = new Set(losses.flatMap((loss) => (loss.kind === 'file' ? loss.path : [])))
  const count = (kind: 'commit' | 'stash'): number =>
    new Set(losses.flatMap((loss) => (loss.kind === kind ? loss.id : []))).size
  const named = [
    someOf([...paths], project),
    count('commit') > 0 && counted(count('commit'), 'commit'),
    count('stash') > 0 && counted(count('stash'), 'stash', 'stashes'),
  ].filter(Boolean)
  const [first] = losses
  if (named.length === 0 && first?.kind === 'policy') return `what ${cleaned(first.id)} guards`
  return named.join('; ') || (first?.kind === 'other' ? cleaned(first.what) : 'what could not be worked out')
}

/** Of a script, only the commands at fault: a heredoc may hold a secret that nothing marks as one. */
export function commandInWords(command: string, findings: readonly Finding[]): string {
  const firstLine = (text: string): string => text.trim().replace(/\r?\n.*/s, ' …')
  const fragments = [...new Set(findings.flatMap(({ step }) => step?.site.fragment || []))]
  const isScript = command.trim().includes('\n') && fragments.length > 0
  return cleaned(isScript ? fragments.slice(0, MOST_NAMED).map(firstLine).join('; ') : firstLine(command))
}

export function pushBack({ remote, branch, id }: RemoteTip): string {
  return commandLine(['git', 'push', '--force-with-lease', remote, `${id}:refs/heads/${branch}`])
}
