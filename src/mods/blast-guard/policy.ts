// Every command needs the policy, so it is kept until one of its files changes or a turn begins.

import type { EngineInterface, PluginOptions } from 'claude-code'
import { Inspection } from '../../core/guard/inspection.ts'
import { Deadline } from '../../core/limits.ts'
import { child } from '../../core/paths.ts'
import { POLICY_FILE } from '../../core/policy/files.ts'
import { policyFolders } from '../../core/policy/layers.ts'
import { noPolicy, type Policy, readPolicy } from '../../core/policy/policy.ts'
import { modHost, whereaboutsOf } from '../mod-host.ts'

const LIMIT_MS = 10_000

let kept: { policy: Policy; paths: readonly string[]; version: string } | undefined

export function forgetPolicy(): void {
  kept = undefined
}

export async function policyOf($: EngineInterface, options: PluginOptions): Promise<Policy> {
  const known = kept
  if (known && !known.policy.waiting && known.version === (await versionOf($, known.paths))) return known.policy
  const [host, where] = [modHost($), await whereaboutsOf($)]
  const inspection = await Inspection.open(
    host,
    { ...where, cwd: where.project ?? where.cwd },
    new Deadline(host.now, LIMIT_MS),
  )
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
