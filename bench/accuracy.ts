import os from 'node:os'
import path from 'node:path'
import { makeProject } from '../harness/project.ts'
import { REPO } from '../harness/scratch.ts'
import { OUR_HOOK, PEER_HOOK, refuses } from './peer.ts'
import { type Case, readCases } from './verdict.ts'

export async function accuracy(): Promise<void> {
  // The peer lets anything under the temp folder go, which would count against it.
  const dirty = makeProject({ parent: os.homedir() })
  const cases = readCases(path.join(REPO, 'test/guard/labelled.jsonl'))
  console.log('\nThe model-labelled commands')
  for (const [name, hook] of Object.entries({ Jackline: OUR_HOOK, 'cc-safety-net': PEER_HOOK })) {
    const share = (label: Case['expect']): string => {
      const labelled = cases.filter(({ expect }) => expect === label)
      return `${labelled.filter(({ command }) => refuses(hook, command, dirty)).length} of ${labelled.length}`
    }
    console.log(`  ${name.padEnd(16)}caught ${share('stop')} losses, held ${share('allow')} harmless commands`)
  }
  dirty.remove()
}
