// The one place where effects become losses.

import { CannotTell } from '../../limits.ts'
import { PathIndex } from '../../path-index.ts'
import { baseName, isWithin, parentOf } from '../../paths.ts'
import { isKnown } from '../../shell/unknown.ts'
import { type FileEffect, isDestructive, isGitEffect } from '../effects.ts'
import type { Inspection } from '../inspection.ts'
import type { Step } from '../timeline.ts'
import { lossByText, META_FILE, unknownTarget } from './by-text.ts'
import { FileLedger } from './file-ledger.ts'
import { GitLosses } from './git-losses.ts'
import type { Finding, Loss } from './loss.ts'
import { type Item, Survey } from './survey.ts'

export async function assess(steps: readonly Step[], inspection: Inspection): Promise<Finding[]> {
  const relevant = await relevantSteps(steps, inspection)
  const expected = relevant.flatMap(({ effect, site }) => (site.machine === undefined ? pathsOf(effect) : []))
  const files = new FileLedger(new Survey(inspection, expected.filter(isKnown)))
  const git = new GitLosses(files, inspection)

  async function lossesOf(step: Step): Promise<(Loss | Item | undefined)[]> {
    const { effect, repository } = step
    if (step.site.machine !== undefined || effect.kind === 'destroy' || effect.kind === 'doubt')
      return [lossByText(step)]
    if (!isGitEffect(effect)) return fileLosses(effect, step, files, inspection)
    // A repository that the line has just made holds nothing yet, but its remote may.
    return repository ? git.replay(effect, step, repository) : effect.kind === 'push' ? [lossByText(step)] : []
  }

  const findings: Finding[] = []
  for (const step of relevant) {
    try {
      inspection.deadline.check('looking at what it would lose')
      const lost = await lossesOf(step)
      // The list grows as each repository among the losses adds its own.
      for (const loss of lost) {
        if (loss?.kind === 'history') for (const inner of await git.historyLosses(loss, step)) lost.push(inner)
        else if (loss) findings.push({ loss, step })
      }
    } catch (error) {
      if (!(error instanceof CannotTell)) throw error
      return [...findings, { loss: { kind: 'doubt', cause: error.message }, step }]
    }
  }
  return findings
}

function pathsOf(effect: Step['effect']): string[] {
  if (effect.kind === 'copy' || effect.kind === 'move') return [effect.from, effect.to]
  return effect.kind === 'delete' || effect.kind === 'overwrite' ? [effect.path] : []
}

/** The steps that have something at stake, and those before them that bear on it. The rest need no question to git. */
async function relevantSteps(steps: readonly Step[], { disk, places }: Inspection): Promise<Step[]> {
  const arrivals = new PathIndex<true>()
  const atStake = new Set<Step>()
  for (const step of steps) {
    const { effect } = step
    if (effect.kind === 'copy' || effect.kind === 'move') arrivals.add(effect.to, true)
    if (!isDestructive(effect)) continue
    const [path] = pathsOf(effect)
    const isVacant =
      path !== undefined &&
      isKnown(path) &&
      step.site.machine === undefined &&
      !arrivals.overlaps(path) &&
      !(await disk.stat(path))
    if (!isVacant || (effect.kind === 'delete' && places.isSystem(path))) atStake.add(step)
  }

  const watched = new PathIndex<true>()
  const relevant: Step[] = []
  for (const step of steps.toReversed()) {
    const paths = step.repository ? [step.repository.root, step.repository.commonDir] : pathsOf(step.effect)
    const isLocal = step.site.machine === undefined && paths.every(isKnown)
    if (!atStake.has(step) && !(isLocal && !isDestructive(step.effect) && paths.some((path) => watched.overlaps(path))))
      continue
    relevant.push(step)
    for (const path of isLocal ? paths : []) if (watched.at(path).length === 0) watched.add(path, true)
  }
  return relevant.reverse()
}

async function fileLosses(
  effect: FileEffect,
  step: Step,
  files: FileLedger,
  inspection: Inspection,
): Promise<(Loss | Item | undefined)[]> {
  const { places } = inspection
  if (effect.kind === 'copy' || effect.kind === 'move') {
    const copies = await files.under(effect.from, step)
    files.duplicate(copies, effect.from, effect.to, step)
    if (effect.kind === 'move') files.remove(copies, step)
    return []
  }
  const { path } = effect
  if (!isKnown(path)) return [unknownTarget(path)]
  const holdsHome = places.home !== undefined && isWithin(places.home, path)
  const isSystem = places.isSystem(path) && !(await files.survey.repositoryAround(path))
  if (effect.kind === 'permissions') {
    const isHomeFolder = parentOf(path) === places.home && /^(?:Documents|Desktop|Library)$/.test(baseName(path))
    return holdsHome || isSystem || isHomeFolder
      ? [{ kind: 'other', what: `the owners and modes of all that is in ${path}` }]
      : []
  }
  if (effect.kind === 'delete' && isSystem) return [{ kind: 'other', what: `${path}, which is part of the system` }]

  const copies = await files.under(path, step)
  const isUnchanged =
    effect.kind === 'overwrite' &&
    effect.from &&
    copies.length > 0 &&
    (await isSameContent(effect.from, path, inspection))
  if (isUnchanged) return []
  const lost = files.remove(copies, step)
  return effect.kind === 'delete'
    ? [await landmarkAt(path, holdsHome, lost.length > 0 || copies.length === 0, files, inspection), ...lost]
    : lost
}

/** Some things are never deleted unasked, even when all that is in them could be fetched again. */
async function landmarkAt(
  path: string,
  holdsHome: boolean,
  isUncopied: boolean,
  files: FileLedger,
  { places, disk }: Inspection,
): Promise<Loss | undefined> {
  if (holdsHome) return { kind: 'other', what: `your home folder, ${places.home}` }
  if (META_FILE.test(baseName(path)) && (await disk.stat(path))) {
    return { kind: 'other', what: `${places.show(path)}, which defines the workspace` }
  }
  const project = await files.survey.repositoryAround(places.projects[0] ?? places.cwd)
  if (!project || !isUncopied || !isWithin(project.gitDir, path) || project.gitDir !== project.commonDir)
    return undefined
  return { kind: 'other', what: `this project's repository, with its reflog, settings and hooks` }
}

async function isSameContent(a: string, b: string, { disk }: Inspection): Promise<boolean> {
  const [left, right] = await Promise.all([disk.stat(a), disk.stat(b)])
  if (!left || left.size !== right?.size) return false
  const [text, other] = await Promise.all([disk.read(a), disk.read(b)])
  // Bytes that are not text all read as the same character, so equal text proves nothing about them.
  return text !== undefined && text === other && !text.includes('\ufffd')
}
