// What is known today of the project in which a conversation was held. Nothing is run, and nothing is written.

import type { Inspection } from '../guard/inspection.ts'
import { META_FILE } from '../guard/losses/by-text.ts'
import type { Host } from '../host.ts'
import { ancestorsOf } from '../paths.ts'
import type { SettingsOf } from '../policy/options.ts'
import { noPolicy, type Policy, readPolicy } from '../policy/policy.ts'
import { defaultsOf, readSettings } from '../policy/settings.ts'

export interface Setting {
  readonly host: Host
  readonly policy: Policy
  readonly done: SettingsOf<'done'>
  readonly isMetaWorkspace: boolean
  /** Undefined for a folder that is gone. */
  inspect(cwd: string): Promise<Inspection | undefined>
}

/** The live guards report a broken policy file, so here the defaults stand in for it. */
export async function settingAt(inspection: Inspection, inspect: Setting['inspect']): Promise<Setting> {
  const policy = await readPolicy({}, inspection).catch(noPolicy)
  const done = await readSettings('done', {}, policy.project, inspection).catch(() => defaultsOf('done'))
  return { host: inspection.host, policy, done, isMetaWorkspace: await isInMetaWorkspace(inspection), inspect }
}

async function isInMetaWorkspace({ places, disk }: Inspection): Promise<boolean> {
  const listings = await Promise.all(ancestorsOf(places.cwd).map((folder) => disk.list(folder)))
  return listings.flat().some((entry) => entry && entry.kind !== 'folder' && META_FILE.test(entry.name))
}
