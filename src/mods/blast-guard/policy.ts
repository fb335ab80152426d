// Every command needs the policy, so it is kept until one of its files changes or a turn begins.

import type { EngineInterface, PluginOptions } from 'claude-code'
import { child } from '../../core/paths.ts'
import { POLICY_FILE } from '../../core/policy/files.ts'
import { policyFolders } from '../../core/policy/layers.ts'
import { noPolicy, type Policy, readPolicy } from '../../core/policy/policy.ts'
import { inspectProject } from '../project.ts'

let kept: { policy: Policy; paths: readonly string[]; version: string } | undefined

export function forgetPolicy(): void {
  kept = undefined
}

export async function policyOf($: EngineInterface, options: PluginOptions): Promise<Policy> {
  const known = kept
  if (known && !known.policy.waiting && known.version === (await versionOf($, known.paths))) return known.policy
  const inspection = await inspectProject($)
  if (!inspection) return noPolicy()
  const policy = await readPolicy(options, inspection)
  const folders = [...policyFolders(policy.project, inspection), inspection.places.home ?? policy.project]
  const paths = folders.map((folder) => child(folder, POLICY_FILE))
  kept = { policy, paths, version: await versionOf($, paths) }
  return policy
}

async function versionOf($: EngineInterface, paths: readonly string[]): Promise<string> {
  const versions = paths.map(async (path) => {
    if (!(await $.fs.exists(path))) return ''
    const { size, mtimeMs } = await $.fs.stat(path)
    return `${size} ${mtimeMs}`
  })
  return String(await Promise.all(versions))
}
