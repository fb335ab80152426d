// What a policy holds whatever the state, and what it excuses.

import { isWithin } from '../../paths.ts'
import { treeMatcher } from '../../policy/globs.ts'
import { listOf } from '../../policy/options.ts'
import { mayBeOwnFile, ownFiles } from '../../policy/own-files.ts'
import { isDisabled, type Policy } from '../../policy/policy.ts'
import { extend } from '../../shell/chain.ts'
import { gitOptions } from '../../shell/git-options.ts'
import { withoutMarks } from '../../shell/unknown.ts'
import type { Call } from '../../shell/world.ts'
import type { Inspection } from '../inspection.ts'
import { pathsChangedBy, type Step } from '../timeline.ts'
import type { Finding } from './loss.ts'

/** What `holdAlways` holds: a pattern over a program and its words, and the rule that can turn it off. */
const ALWAYS: readonly (readonly [rule: string, words: RegExp, what: string])[] = [
  ['files.delete', /^(?:rm|Remove-Item) (?:(?!-- )\S* )*?(?:-[a-zA-Z]*[rR]|--recursive)/, 'a recursive delete'],
  ['git.push', /^git push(?!.* (?:-n|--dry-run)\b) .*(?<= )(?:--force\S*|-[a-z]*f[a-z]*|\+\S+)(?: |$)/, 'a force push'],
  [
    'git.reset',
    /^git reset .*--hard/,
    'a hard reset; `git stash` or a commit keeps the work, and `git reflog` finds only commits',
  ],
  [
    'git.clean',
    /^git clean(?!.* (?:-[a-zA-Z]*n|--dry-run)).* (?:-[a-zA-Z]*f|--force)/,
    'a forced clean; `git clean -nd` shows what it would remove',
  ],
  [
    'git.checkout',
    /^git (?:checkout|restore)(?!.* (?:-S|--staged)(?!.* (?:-W|--worktree))).* \.\/?(?: |$)/,
    'discarding all changes',
  ],
  ['git.branch', /^git branch.* (?:-[a-z]*D|(?:-d|--delete) .*(?:-f|--force))/, 'a forced deletion of a branch'],
  ['git.stash', /^git stash (?:drop|clear)/, 'dropping stashes'],
]
const WINDOWS_DELETE =
  /^(?:(?:Remove-Item|ri|rm|del|erase|rd|rmdir)\b.* -r|(?:cmd.* )?"?(?:rd|rmdir|del|erase)\b.* \/[sq]\b)/i

export function needsCalls({ patterns, settings }: Policy): boolean {
  return patterns.length > 0 || settings.holdAlways
}

/** The first pattern that fits, as agent-guard.toml has it: commands from left to right, then patterns by priority. */
export function findingsByText(calls: readonly Call[], policy: Policy): Finding[] {
  for (const call of calls) {
    const segments = segmentsOf(call)
    const pattern = policy.patterns.find(({ matches, matcher }) =>
      [...segments, ...(matcher?.pattern.includes('\\|') ? [call.fragment] : [])].some(matches),
    )
    if (pattern) return [heldAt(call, pattern.id, pattern.message, true)]
  }
  return (policy.settings.holdAlways ? calls : []).flatMap((call) => {
    const { program, args, fragment } = call
    const words = program === 'git' ? gitOptions(args).operands : args
    const line = [program, ...words].join(' ').slice(0, 2_000)
    const isWindowsDelete =
      fragment.split('|').some((stage) => WINDOWS_DELETE.test(stage.trim().slice(0, 2_000))) &&
      !/-WhatIf/i.test(fragment)
    const [rule, , what] =
      ALWAYS.find(([, pattern]) => pattern.test(line)) ?? (isWindowsDelete ? ALWAYS[0] : undefined) ?? []
    return rule && !isDisabled(rule, fragment, policy)
      ? heldAt(call, rule, `The option holdAlways holds ${what}.`, false)
      : []
  })
}

export function mayChangeOwnFile({ effect, site }: Step): boolean {
  return site.machine === undefined && !site.origin?.isStored && pathsChangedBy(effect).some(mayBeOwnFile)
}

export async function findingsByPath(
  steps: readonly Step[],
  policy: Policy,
  inspection: Inspection,
): Promise<Finding[]> {
  const { disk, places } = inspection
  const findings: Finding[] = []
  const hold = (step: Step, id: string, message: string): void =>
    void findings.push({ step, loss: { kind: 'policy', id, message, isOpaque: false } })
  for (const step of steps.filter(mayChangeOwnFile)) {
    const own = await ownFiles(inspection)
    const paths = step.effect.kind === 'create' && step.effect.as === 'folder' ? [] : pathsChangedBy(step.effect)
    for (const file of own) {
      const isReached =
        paths.some((path) => isWithin(path, file)) ||
        (paths.some((path) => isWithin(file, path)) && (await disk.stat(file)))
      if (isReached) hold(step, 'jackline.consent', ownFileMessage(places.show(file)))
    }
  }

  const globs = listOf(policy.settings.protectedPaths)
  const isProtected = treeMatcher(globs, policy.project, places.home)
  for (const step of globs.length > 0 ? steps.filter(({ site }) => site.machine === undefined) : []) {
    const [{ targetsOf }, { treeAt }] = [await import('../../undo/targets.ts'), await import('../../undo/inventory.ts')]
    for (const target of await targetsOf([step], inspection)) {
      const skips = (folder: string): boolean => /\/(?:node_modules|\.git)$/.test(folder) && !isProtected(folder)
      const hit = (await treeAt(target, disk, { skips })).find(({ path }) => isProtected(path))
      if (hit) hold(step, 'policy.protected', `The policy protects ${places.show(hit.path)}.`)
    }
  }
  return findings
}

export function ownFileMessage(shown: string): string {
  return `It changes ${shown}, which decides what the guards do. That is for the user to approve.`
}

export function excusing(policy: Policy, home: string | undefined): (finding: Finding) => boolean {
  const isDisposable = treeMatcher(listOf(policy.settings.disposablePaths), policy.project, home)
  return ({ loss, step }) =>
    loss.kind !== 'policy' &&
    (isDisabled(step?.rule?.id, step?.site.fragment ?? '', policy) || (loss.kind === 'file' && isDisposable(loss.path)))
}

/** A command as it was written, and as it runs. */
function segmentsOf({ fragment, program, args }: Call): string[] {
  const stages = fragment.match(/(?:"[^"]*"|'[^']*'|[^|])+/g) ?? []
  const own = stages.filter((stage) => stage.includes(program))
  return [...(own.length > 0 ? own : stages).map((stage) => stage.trim()), withoutMarks([program, ...args].join(' '))]
}

function heldAt(site: Call, id: string, message: string, isOpaque: boolean): Finding {
  const step = {
    effect: { kind: 'destroy', what: message },
    site,
    rule: undefined,
    index: -1,
    after: extend(site.moment, site.fragment),
  } as const
  return { loss: { kind: 'policy', id, message, isOpaque }, step }
}
