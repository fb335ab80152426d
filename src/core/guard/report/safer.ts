// Proposes commands that would do the job without the loss. The guard offers the first that it would itself pass.

import { below, isWithin } from '../../paths.ts'
import { commandLine, quote } from '../../shell/quote.ts'
import { isKnown, isLiteral, withoutMarks } from '../../shell/unknown.ts'
import { printable, withoutSecrets } from '../../text/printable.ts'
import type { Finding, UnsavedFile } from '../losses/loss.ts'
import type { Places } from '../places.ts'

const MOST_NAMED = 5
const LONGEST = 300
const KEPT_FOLDER = '~/jackline-kept'

export function saferCandidates(command: string, findings: readonly Finding[], places: Places | undefined): string[] {
  const step = findings[0]?.step
  if (!step) return []
  const saving = places ? savingSteps(findings, places) : []
  const saveFirst = saving.length > 0 ? [command, `{ ${command}; }`].map((rest) => [...saving, rest].join(' && ')) : []
  const path = 'path' in step.effect ? step.effect.path : undefined
  const candidates = [
    ...(findings[0]?.needsTempFailure ? [`set -e; ${command}`] : []),
    // Writing over a file is usually a slip for adding to it, or for keeping it.
    ...(step.effect.kind === 'overwrite' && step.safer && !step.isGuess
      ? [replaced(command, step.site.fragment, step.safer)]
      : []),
    ...saveFirst,
    // Once stashed or branched, the work no longer stands in the command's way.
    ...(saving.length > 0 && saving.every((one) => one.startsWith('git ')) ? [saving.join(' && ')] : []),
    step.site.machine === undefined && step.safer,
    // Failing all else, a look at what is at stake.
    step.isGuess && `echo ${step.site.fragment}`,
    path && lookAt(path, step.site.machine, places),
  ]
  return candidates.filter(
    (text): text is string =>
      !!text && text.length <= LONGEST && isLiteral(text) && withoutSecrets(printable(text)) === text,
  )
}

function lookAt(path: string, machine: string | undefined, places: Places | undefined): string {
  if (machine !== undefined) return commandLine(['ssh', machine, `ls -la ${withoutMarks(path)}`])
  return places && isKnown(path) ? `ls -la ${spell(path, places)}` : 'ls -la'
}

function replaced(command: string, fragment: string, safer: string): string {
  const isLastStage = fragment.includes('|') && !safer.includes('|')
  return command.replace(fragment, () =>
    isLastStage ? `${fragment.slice(0, fragment.lastIndexOf('|'))}| ${safer}` : safer,
  )
}

function savingSteps(findings: readonly Finding[], places: Places): string[] {
  const losses = findings.map(({ loss }) => loss)
  if (losses.some(({ kind }) => kind !== 'file' && kind !== 'commit') || findings.some(({ step }) => step?.isGuess))
    return []
  const files = losses.filter((loss) => loss.kind === 'file')
  const isStashable = ({ repository, state, hiddenBy }: UnsavedFile): boolean =>
    repository !== undefined &&
    repository === files[0]?.repository &&
    /modified|staged|untracked/.test(state) &&
    !hiddenBy
  const isRepositoryDeleted = findings.some(
    ({ step }) => step?.effect.kind === 'delete' && isWithin(files[0]?.repository?.gitDir ?? '', step.effect.path),
  )
  const stashed = isRepositoryDeleted ? [] : files.filter(isStashable)
  const copied = files.filter((file) => !stashed.includes(file))
  return [...branchSteps(findings, places), ...copySteps(copied, findings, places), ...stashSteps(stashed, places)]
}

function branchSteps(findings: readonly Finding[], places: Places): string[] {
  const steps = findings.flatMap(({ loss, step }) => {
    if (loss.kind !== 'commit' || !loss.tip || !step?.repository || step.effect.kind === 'push') return []
    const id = loss.tip.slice(0, 7)
    return [`${gitIn(step.repository.root, places)} branch kept/${id} ${id}`]
  })
  return [...new Set(steps)]
}

function stashSteps(files: readonly UnsavedFile[], places: Places): string[] {
  const root = files[0]?.repository?.root
  if (root === undefined) return []
  const git = gitIn(root, places)
  const base = git === 'git' ? places.cwd : root
  const canName = files.length <= MOST_NAMED && files.every(({ path }) => isWithin(path, base))
  const untracked = files.some(({ state }) => state === 'untracked') ? ' -u' : ''
  return [
    `${git} stash push${untracked}${canName ? ` -- ${files.map(({ path }) => quote(below(path, base))).join(' ')}` : ''}`,
  ]
}

function copySteps(files: readonly UnsavedFile[], findings: readonly Finding[], places: Places): string[] {
  if (files.length === 0) return []
  const targets = new Set(findings.flatMap(({ step }) => (step && 'path' in step.effect ? [step.effect.path] : [])))
  const paths = files.length <= MOST_NAMED || targets.size === 0 ? files.map(({ path }) => path) : [...targets]
  return [`mkdir -p ${KEPT_FOLDER}`, `cp -a ${paths.map((path) => spell(path, places)).join(' ')} ${KEPT_FOLDER}/`]
}

function gitIn(root: string, places: Places): string {
  return isWithin(places.cwd, root) ? 'git' : `git -C ${spell(root, places)}`
}

function spell(path: string, places: Places): string {
  const shown = places.show(path)
  if (shown === '~' || isWithin(path, places.cwd)) return shown === '~' ? shown : quote(shown.replace(/^-/, './-'))
  return shown.startsWith('~/') ? `~/${quote(shown.slice(2))}` : quote(shown)
}
