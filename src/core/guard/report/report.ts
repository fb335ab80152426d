import { withoutSecrets } from '../../secrets/quoting.ts'
import { withoutMarks } from '../../shell/unknown.ts'
import { counted, formatBytes, grouped } from '../../text/numbers.ts'
import { printable, shortened } from '../../text/printable.ts'
import { isTracked } from '../git/status.ts'
import type { Finding, Loss, UnsavedFile } from '../losses/loss.ts'
import { isKeepsake } from '../losses/replaceable.ts'
import type { Places } from '../places.ts'
import type { LineCounts } from './changed-lines.ts'
import { isInBackticks } from './safer.ts'

export interface Evidence {
  readonly findings: readonly Finding[]
  readonly command?: string
  readonly changedLines?: ReadonlyMap<string, LineCounts>
  readonly safer?: string | undefined
  readonly places?: Places | undefined
}

const MOST_LISTED = 10
const MOST_FRAGMENTS = 3
const LONGEST_FRAGMENT = 160
const LONGEST_TEXT = 200

/** What would be lost, the most important first, then the safer way. */
export function writeReport(evidence: Evidence): string {
  const { findings, safer } = evidence
  const verb =
    findings.some(({ step, needsTempFailure }) => step?.isGuess || needsTempFailure) || !evidence.places
      ? 'Could'
      : 'Would'
  const losses = [...new Map(findings.map(({ loss }) => [keyOf(loss), loss])).values()]
  const of = <Kind extends Loss['kind']>(kind: Kind): Extract<Loss, { kind: Kind }>[] =>
    losses.filter((loss): loss is Extract<Loss, { kind: Kind }> => loss.kind === kind)
  const others = of('other').map(({ what }) => cleaned(what))
  const stashes = of('stash')
  const [first] = findings
  const isTargetUnknown = first?.loss.kind === 'doubt' && first.step?.isGuess
  const advice = first?.loss.kind === 'doubt' ? undefined : first?.step?.rule?.advice

  return [
    ...heading(findings),
    ...conditions(evidence),
    ...of('policy')
      .slice(0, MOST_LISTED)
      .flatMap(({ message }) => message.trim().slice(0, 4_000).split(/\r?\n/).map(printable)),
    ...(others.length === 1 ? [`${verb} lose ${others[0]}.`] : section(`${verb} lose:`, others, (what) => what)),
    ...fileSection(of('file'), verb, evidence),
    ...commitSections(of('commit'), verb),
    ...section(
      `${verb} lose ${counted(stashes.length, 'stash', 'stashes')}:`,
      stashes,
      ({ name, subject }) => `${name}  ${cleaned(subject)}`,
    ),
    ...of('doubt')
      .slice(0, MOST_FRAGMENTS)
      .map(({ cause }) => `Cannot tell what would be lost: ${cleaned(cause)}.`),
    ...(isTargetUnknown ? ['Write the path out, or set the variable earlier in the same command.'] : []),
    ...(advice && (!evidence.places || !safer) ? [advice] : []),
    ...(safer ? [`Safer: ${safer}`] : []),
  ].join('\n')
}

export function keyOf(loss: Loss): string {
  if (loss.kind === 'file') return loss.path
  if (loss.kind === 'policy') return loss.message
  return loss.kind === 'other' ? loss.what : loss.kind === 'doubt' ? loss.cause : loss.id
}

/** Text from a command, a file name or git, made safe and short enough to show. */
export function cleaned(text: string, longest = LONGEST_TEXT): string {
  return shortened(printable(withoutSecrets(withoutMarks(text.slice(0, 2_000)))), longest)
}

function heading(findings: readonly Finding[]): string[] {
  const fragments = [...new Set(findings.flatMap(({ step }) => step?.site.fragment || []))]
  const shown = fragments
    .slice(0, MOST_FRAGMENTS)
    .map((text) => `\`${cleaned(text.replace(/\s*\\?\n\s*/g, ' '), LONGEST_FRAGMENT)}\``)
  const more = fragments.length > shown.length ? `, and ${fragments.length - shown.length} more` : ''
  return [`jackline guard: held ${shown.join(', ') || 'this command'}${more}`]
}

/** Why the command may reach further than it seems to. */
function conditions({ findings, command = '', places }: Evidence): string[] {
  const [{ step, needsTempFailure } = { step: undefined }] = findings
  const failedCd = step?.site.failedCd
  const isGuess = places && findings.some(({ step, loss }) => step?.isGuess && loss.kind !== 'doubt')
  const notes: [applies: unknown, text: string][] = [
    [step?.site.origin, `It is run by ${cleaned(step?.site.origin?.name ?? '')}.`],
    [
      step && isInBackticks(command, step.site.fragment),
      'The shell runs what is in backticks, even inside double quotes or an unquoted heredoc.',
    ],
    [needsTempFailure, 'If mktemp fails, the command carries on with an empty name, unless `|| exit` follows it.'],
    [
      failedCd && !needsTempFailure,
      `When \`${cleaned(failedCd ?? '')}\` fails, the rest runs in the folder it started in.`,
    ],
    [
      (needsTempFailure || failedCd) && /\bset -\w*e/.test(command),
      '`set -e` does not stop that, because of how Claude Code runs a command.',
    ],
    [isGuess && step?.onlyNamed, 'The search is too large to follow, so this is all that fits the names it looks for.'],
    [isGuess && !step?.onlyNamed, 'Part of its target is not known until it runs, and may be empty.'],
  ]
  return notes.filter(([applies]) => applies).map(([, text]) => text)
}

function section<T>(title: string, items: readonly T[], line: (item: T) => string): string[] {
  if (items.length === 0) return []
  const rest = items.length - MOST_LISTED
  return [
    title,
    ...items.slice(0, MOST_LISTED).map((item) => `  ${line(item)}`),
    ...(rest > 0 ? [`  and ${grouped(rest)} more`] : []),
  ]
}

function commitSections(commits: readonly Extract<Loss, { kind: 'commit' }>[], verb: string): string[] {
  return [...new Set(commits.map(({ where }) => where))].slice(0, MOST_FRAGMENTS).flatMap((where) => {
    const group = commits.filter((commit) => commit.where === where)
    const title = `${verb} lose ${counted(group.length, 'commit')} ${cleaned(where)}:`
    return section(title, group, ({ id, subject, author }) => `${id}  ${cleaned(subject, 80)} (${cleaned(author, 40)})`)
  })
}

const STATES: Record<UnsavedFile['state'], string> = {
  modified: 'modified',
  staged: 'staged',
  conflicted: 'in conflict',
  untracked: 'untracked',
  ignored: 'ignored by git',
  outside: 'in no repository',
  unlisted: 'a folder that was not searched',
}

function stateOf({ path, state, fromStash }: UnsavedFile): string {
  if (fromStash) return `from ${fromStash}`
  return path.includes('/.git/') ? "in git's own folder" : STATES[state]
}

function fileSection(files: readonly UnsavedFile[], verb: string, { changedLines, places }: Evidence): string[] {
  const rank = ({ path, state }: UnsavedFile): number =>
    isKeepsake(path) ? 0 : isTracked({ state }) ? 1 : state === 'unlisted' ? 3 : 2
  const weight = ({ path, size }: UnsavedFile): number => {
    const lines = changedLines?.get(path)
    return lines ? lines.added + lines.removed : size
  }
  const sorted = files
    .map((file) => ({ file, rank: rank(file), weight: weight(file) }))
    .sort((a, b) => a.rank - b.rank || b.weight - a.weight || (a.file.path < b.file.path ? -1 : 1))
    .map(({ file }) => file)
  const nameOf = ({ path, state }: UnsavedFile): string =>
    cleaned(places?.show(path) ?? path) + (state === 'unlisted' ? '/' : '')
  const width = Math.min(48, Math.max(0, ...sorted.slice(0, MOST_LISTED).map((file) => nameOf(file).length)))
  const listed = files.filter(({ state }) => state !== 'unlisted')
  const bytes = files.some(({ fromStash }) => fromStash)
    ? ''
    : ` (${formatBytes(listed.reduce((sum, { size }) => sum + size, 0))})`
  const amount = `${listed.length < files.length ? 'at least ' : ''}${counted(listed.length, 'file')}${bytes}`
  const title =
    listed.length > 0 ? `${verb} lose work that exists nowhere else, in ${amount}:` : 'Could lose what is in:'
  return section(title, sorted, (file) => {
    const lines = changedLines?.get(file.path)
    const details = [
      stateOf(file),
      lines && `+${lines.added} -${lines.removed} lines`,
      file.size > 0 && formatBytes(file.size),
    ]
    return `${nameOf(file).padEnd(width)}  ${details.filter(Boolean).join(', ')}`
  })
}
