import { buildCommand } from '@stricli/core'
import { projectOf } from '../core/guard/project.ts'
import { PROJECT_FILES } from '../core/policy/files.ts'
import { policyFolderOf } from '../core/policy/layers.ts'
import { readPolicy } from '../core/policy/policy.ts'
import { distrust, policyFilesOf, trust as store } from '../core/policy/trust.ts'
import { readPathLists } from '../core/secrets/sources/path-lists.ts'
import { printable } from '../core/text/printable.ts'
import { toggle } from './flags.ts'
import { described } from './help.ts'
import { findState, inspectHere } from './here.ts'

export const trust = buildCommand({
  docs: {
    brief: "Let this project's policy files loosen the guards, until they change",
    fullDescription: described(
      "A project's policy files can only tighten the guards until you trust them. Any change to them ends the trust.",
      ['trust', 'trust --remove'],
    ),
  },
  parameters: { flags: { remove: toggle('Take the trust back') } },
  async func({ remove }: { remove: boolean }): Promise<void> {
    const [inspection, state] = [await inspectHere(), await findState()]
    const project = await policyFolderOf(await projectOf(inspection), inspection)
    if (remove) {
      await distrust(project, state)
      process.stdout.write(`The policy of ${printable(project)} can now only tighten.\n`)
      return
    }
    const files = await policyFilesOf(project, inspection)
    if (Object.keys(files).length === 0) throw new Error(`${project} has no ${PROJECT_FILES.join(' or ')}`)
    await readPolicy({}, inspection)
    await readPathLists(project, inspection)
    await store({ project, files }, state)
    const lines = Object.entries(files).flatMap(([file, text]) => [
      `Trusted ${file}:`,
      ...text
        .trimEnd()
        .split('\n')
        .map((line) => `  ${line}`),
    ])
    process.stdout.write(`${lines.map(printable).join('\n')}\n`)
  },
})
