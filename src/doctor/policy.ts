// Whether the policy can be read, does what its examples say, and is in force.

import { messageOf } from '../core/errors.ts'
import type { Inspection } from '../core/guard/inspection.ts'
import { child } from '../core/paths.ts'
import { PROJECT_FILES, readPolicyFile } from '../core/policy/files.ts'
import { policyFolderOf, readLayers } from '../core/policy/layers.ts'
import { listOf, TABLES, type Table } from '../core/policy/options.ts'
import { readPolicy } from '../core/policy/policy.ts'
import { settingsFrom, type Values } from '../core/policy/settings.ts'
import { isTrusted } from '../core/policy/trust.ts'
import { readPathLists } from '../core/secrets/sources/path-lists.ts'
import { counted } from '../core/text/numbers.ts'
import { tryExamples } from '../node/policy-examples.ts'
import { type Finding, isOff, note, off, ok } from './finding.ts'

export type PluginOptions = Partial<Record<Table, Values>>

export async function policyFindings(inspection: Inspection, options: PluginOptions): Promise<Finding[]> {
  try {
    return await examine(inspection, options)
  } catch (error) {
    return [
      off(
        `the policy is broken: ${messageOf(error)}`,
        'Correct it. Until then your own rules do not apply, and commands are held.',
      ),
    ]
  }
}

async function examine(inspection: Inspection, options: PluginOptions): Promise<Finding[]> {
  const policy = await readPolicy(options.guard ?? {}, inspection)
  const layers = await readLayers(policy.project, inspection)
  const read = <Name extends Table>(table: Name) => settingsFrom(table, options[table] ?? {}, layers)
  const tables = await Promise.all((Object.keys(TABLES) as Table[]).map(read))
  const waiting =
    policy.waiting ??
    (tables.some(({ isWaiting }) => isWaiting)
      ? layers.at(-1)?.name
      : await waitingAllowlist(policy.project, inspection))
  const examples = await tryExamples(policy, inspection.host)
  const [secrets, done] = [(await read('secrets')).settings, (await read('done')).settings]
  const disposable = listOf(policy.settings.disposablePaths)
  const loosenings = [
    policy.disabled.size > 0 && `these rules are turned off: ${[...policy.disabled].join(', ')}`,
    disposable.length > 0 && `these paths may be lost unasked: ${disposable.join(', ')}`,
    policy.settings.unattended === 'save' && 'with nobody to ask, a loss inside the project is saved and then run',
    secrets.mode === 'command' && 'secrets are not hidden in results, since mode is "command"',
    done.onStop !== 'remind' && `untested work is not sent back, since onStop is "${done.onStop}"`,
  ]
  const findings = [
    ...(waiting
      ? [
          off(
            `${waiting} is not trusted, so only the parts of it that tighten apply`,
            'Read it, then run jackline trust, or take out what loosens.',
          ),
        ]
      : []),
    ...examples
      .filter(({ isRight }) => !isRight)
      .map(({ id, expected, command }) =>
        off(
          `the policy's pattern ${id} should ${expected} ${command}, and does not`,
          'Correct it, and try it with jackline check --policy',
        ),
      ),
    ...loosenings.flatMap((what) => (what ? note(`by your options, ${what}`) : [])),
  ]
  const summary = `the policy is valid: ${layers.map(({ name }) => name).join(' and ')}, with ${counted(policy.patterns.length, 'pattern')}`
  return layers.length > 0 && !findings.some(isOff) ? [ok(summary), ...findings] : findings
}

/** Also throws for a list that cannot be read. */
async function waitingAllowlist(project: string, inspection: Inspection): Promise<string | undefined> {
  await readPathLists(project, inspection)
  const folder = await policyFolderOf(project, inspection)
  const path = child(folder, PROJECT_FILES[1] as string)
  const hasLines = /^\s*[^\s#]/m.test((await readPolicyFile(path, inspection)) ?? '')
  const isWaiting = hasLines && folder !== inspection.places.home && !(await isTrusted(folder, inspection))
  return isWaiting ? inspection.places.show(path) : undefined
}
