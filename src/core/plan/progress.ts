// How far a plan is, with its linked files. This is also what `jackline plan --json` prints.

import { baseName, below, isWithin } from '../paths.ts'
import type { PlanDocument } from './document.ts'
import type { PlanFiles } from './files.ts'
import { phaseFileOf } from './links.ts'
import { plainText } from './markdown.ts'
import { choosePhases } from './phases.ts'
import { countsOf, type Item, overallStatus, type Status, statusIn } from './status.ts'

export interface Tally {
  readonly done: number
  readonly total: number
}

export interface Progress {
  /** Null when there is no plan. */
  readonly file: string | null
  readonly title: string | null
  readonly status: string | null
  readonly phases: Tally
  readonly steps: Tally
  readonly now: string | null
  readonly next: readonly string[]
  /** The plan and its linked files, as far as they were read. */
  readonly files: readonly string[]
  readonly formats: readonly string[]
  /** What was left out, and why. */
  readonly problems: readonly string[]
}

const MOST_LINKED_FILES = 30
const NEXT_SHOWN = 3

export const NO_PLAN: Progress = {
  file: null,
  title: null,
  status: null,
  phases: { done: 0, total: 0 },
  steps: { done: 0, total: 0 },
  now: null,
  next: [],
  files: [],
  formats: [],
  problems: [],
}

export function tallyOf(items: readonly Item[]): Tally {
  const { done, dropped } = countsOf(items)
  return { done, total: items.length - dropped }
}

/** Paths are shown from `folder`. Undefined when there is no such file. */
export async function readProgress(path: string, folder: string, files: PlanFiles): Promise<Progress | undefined> {
  const show = (path: string): string => (isWithin(path, folder) ? below(path, folder) : path)
  const found = await files.find(path)
  if (!found) return undefined
  const plan = await files.read(path, found)
  if ('problem' in plan) return { ...NO_PLAN, file: show(path), problems: [`${show(path)} ${plan.problem}`] }

  const targets = [...new Set(plan.links.flatMap((link) => phaseFileOf(link, path) ?? []))]
  const problems =
    targets.length > MOST_LINKED_FILES ? [`only the first ${MOST_LINKED_FILES} linked files are read`] : []
  const seen = new Set([found.realPath])
  const linked = new Map<string, PlanDocument>()
  for (const target of targets.slice(0, MOST_LINKED_FILES)) {
    const file = await files.find(target)
    if (file && seen.has(file.realPath)) continue
    if (file) seen.add(file.realPath)
    const document = file ? await files.read(target, file) : { problem: 'is missing' }
    if ('problem' in document) problems.push(`${show(target)} ${document.problem}`)
    else linked.set(target, document)
  }
  return { file: show(path), ...measure(path, plan, linked), files: [path, ...linked.keys()].map(show), problems }
}

function measure(
  path: string,
  plan: PlanDocument,
  linked: ReadonlyMap<string, PlanDocument>,
): Omit<Progress, 'file' | 'files' | 'problems'> {
  const statuses = new Map([...linked].map(([target, document]) => [target, statusOf(document)]))
  const filePhases = [...linked].map(([target, { title }]) => ({
    name: title || baseName(target),
    status: statuses.get(target),
    links: [],
  }))
  const { format, phases } = choosePhases(
    [
      { format: 'status table', phases: plan.rows },
      { format: 'headings', phases: plan.headings },
      { format: 'linked files', phases: filePhases },
    ],
    (link) => statuses.get(phaseFileOf(link, path) ?? ''),
  )
  const steps = [plan, ...linked.values()].flatMap((document) => document.steps)
  const stepNames = (status: Status): string[] => firstNames(steps, status).map(plainText)
  const formats = [format, ...steps.map((step) => step.format), linked.size > 0 ? 'linked files' : undefined]
  const nextSteps = stepNames('todo')
  return {
    title: plan.title || null,
    status: plan.status || null,
    phases: tallyOf(phases),
    steps: tallyOf(steps),
    now: firstNames(phases, 'active')[0] ?? stepNames('active')[0] ?? null,
    next: nextSteps.length > 0 ? nextSteps : firstNames(phases, 'todo'),
    formats: [...new Set(formats)].filter((name) => name !== undefined),
  }
}

function statusOf({ status, steps }: PlanDocument): Status | undefined {
  return statusIn(status ?? '') ?? overallStatus(steps)
}

function firstNames(items: readonly Item[], wanted: Status): string[] {
  return items
    .filter(({ status }) => status === wanted)
    .slice(0, NEXT_SHOWN)
    .map(({ name }) => name)
}
