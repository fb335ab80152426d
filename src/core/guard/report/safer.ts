// Proposes commands that would do the job without the loss. The guard offers the first that it would itself pass.

import { baseName } from '../../paths.ts'
import { withoutSecrets } from '../../secrets/quoting.ts'
import { containerKind } from '../../shell/programs/containers.ts'
import { commandLine, quote } from '../../shell/quote.ts'
import { isKnown, isLiteral, withoutMarks } from '../../shell/unknown.ts'
import { printable } from '../../text/printable.ts'
import type { Finding } from '../losses/loss.ts'
import type { Places } from '../places.ts'
import type { Step } from '../timeline.ts'
import { powerShellCandidates } from './safer-powershell.ts'
import { gitSaves, spell, tarSave } from './saves.ts'

const LONGEST = 300

/** Files that are lists of lines, where `>` or `tee` is usually a slip for adding one. */
const ADDED_TO = /^\.(?:env|\w+rc$|\w*ignore$|\w*profile$)|\.(?:txt|md|csv)$|^(?:hosts|authorized_keys|known_hosts)$/

export function saferCandidates(
  command: string,
  findings: readonly Finding[],
  places: Places | undefined,
  nowMs: number,
): string[] {
  const [{ step, needsTempFailure } = { step: undefined }] = findings
  if (!step) return []
  const { effect, site } = step
  const path = 'path' in effect ? effect.path : undefined
  const keptName = `~/kept-${new Date(nowMs).toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, 15)}`
  const isBackticked = isInBackticks(command, site.fragment)
  const isMisdirected = needsTempFailure || site.failedCd !== undefined || isBackticked
  const isCertain = !findings.some(({ step, loss }) => step?.isGuess || loss.kind === 'doubt')
  const canSave = places && site.machine === undefined && isCertain && !isMisdirected
  // A new stash would shift the one that the command means.
  const shiftsStash = /\bstash (?:pop|apply|drop)/.test(command) && findings.some(({ loss }) => loss.kind === 'file')
  if (site.isInPowerShell)
    return offered(
      powerShellCandidates(command, findings, { places, keptName, canSave: !!canSave && !shiftsStash }),
      command,
    )
  const inGit = canSave && !shiftsStash ? gitSaves(findings, places) : undefined
  const saves = [inGit, canSave ? tarSave(findings, places, `${keptName}.tgz`) : undefined].filter(
    (save) => save !== undefined,
  )

  const candidates = [
    needsTempFailure && command.replace(/(\w+="?\$\(mktemp[^()]*\)"?)(?=\s*;)/g, '$1 || exit'),
    needsTempFailure && command.replace(/\bcd ("?\$\(mktemp[^()]*\)"?)(?=\s*&&)/, 'folder=$1 && cd "$folder"'),
    isBackticked && command.replace(`\`${site.fragment}\``, () => `\\\`${site.fragment}\\\``),
    site.failedCd && command.replace(site.failedCd, (cd) => `${cd} || exit`),
    ...(effect.kind === 'overwrite' ? [withoutOverwriting(command, step, effect.path)] : []),
    ...saves.flatMap((save) => [`${save} && ${command}`, `${save} && { ${command}; }`]),
    // For a command too long to repeat, a step after which it passes as it is.
    inGit,
    canSave &&
      effect.kind === 'overwrite' &&
      `mv ${spell(effect.path, places)} ${keptName}-${quote(baseName(effect.path))}`,
    effect.kind !== 'overwrite' && !isMisdirected && step.safer && on(site.machine, step.safer),
    // Failing all else, a look at what is at stake.
    site.fragment.includes(' -delete') && site.fragment.replace(' -delete', ' -print'),
    step.isGuess && !step.onlyNamed && `echo ${site.fragment}`,
    path && lookAt(path, site.machine, places),
  ]
  return offered(candidates, command)
}

function offered(candidates: readonly (string | false | undefined)[], command: string): string[] {
  return candidates.filter(
    (text): text is string =>
      !!text &&
      text !== command &&
      text.length <= LONGEST &&
      isLiteral(text) &&
      withoutSecrets(printable(text)) === text,
  )
}

/** Markdown in a commit message or a heredoc, which the shell takes for a command. */
export function isInBackticks(command: string, fragment: string): boolean {
  return command.includes(` \`${fragment}\``) && /"|<</.test(command)
}

/** The rule's own alternative in the command's place, where the command was written out and not made by a loop. */
function withoutOverwriting(
  command: string,
  { site: { fragment }, safer, effect, isGuess }: Step,
  path: string,
): string | undefined {
  if (!safer || isGuess) return undefined
  const isAppending = />> |^tee -a/.test(safer)
  const readsItself = fragment.split(baseName(path)).length > 2
  const isKeeping = /^(?:cp|mv) -n/.test(safer)
  if (
    (isAppending && (readsItself || !ADDED_TO.test(baseName(path)))) ||
    (isKeeping && !('from' in effect && effect.from))
  )
    return undefined
  const lastStage = fragment.slice(fragment.lastIndexOf('|') + 1).trim()
  const written = safer.includes('>') ? fragment : lastStage
  const isWrittenOut = safer.includes('>') || (written.startsWith(`${safer.split(' ')[0]} `) && !/[$`]/.test(written))
  return isWrittenOut ? command.replace(written, () => safer) : undefined
}

function lookAt(path: string, machine: string | undefined, places: Places | undefined): string | undefined {
  if (machine !== undefined) return on(machine, `ls -la ${withoutMarks(path)}`)
  return places && isKnown(path) ? `ls -la ${spell(path, places)}` : 'ls -la'
}

/** How a container was entered is not kept, so nothing is offered for one. */
function on(machine: string | undefined, command: string): string | undefined {
  if (machine === undefined) return command
  return containerKind(machine) ? undefined : commandLine(['ssh', machine, command])
}
