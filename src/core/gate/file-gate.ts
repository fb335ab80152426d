// Calls that read or write one file: confined to AGENT_ALLOWED_PATHS, and held where they would change a guard.

import { Disk } from '../guard/disk.ts'
import { Inspection } from '../guard/inspection.ts'
import { ownFileMessage } from '../guard/losses/by-policy.ts'
import { projectOf } from '../guard/project.ts'
import { cleaned } from '../guard/report/report.ts'
import type { Host, Whereabouts } from '../host.ts'
import { Deadline } from '../limits.ts'
import { child, fromNative, isWithin, namesOf, parentOf, rootOf } from '../paths.ts'
import { changesHooks, isSettingsFile, mayBeOwnFile, ownFiles } from '../policy/own-files.ts'
import { codeOf } from '../state/allowances.ts'
import { type Asking, askConsent } from './consent.ts'

type Input = Readonly<Record<string, unknown>>

export const FILE_TOOLS = /^(?:Read|Write|Edit|MultiEdit|NotebookEdit)$/

export interface FileCall extends Asking {
  readonly tool: string
  readonly input: Input
  readonly host: Host
  readonly locate: () => Promise<Whereabouts>
}

/** Returns the refusal, if there is one. */
export async function admitFileCall(call: FileCall): Promise<string | undefined> {
  const { tool, input, host } = call
  const given = [input.file_path, input.notebook_path].filter((path) => path !== undefined).map(String)
  const allowed = await host.variable('AGENT_ALLOWED_PATHS')
  const isSuspect = tool !== 'Read' && given.some((path) => mayBeOwnFile(`/${path.replaceAll('\\', '/')}`))
  if (!allowed && !isSuspect) return undefined

  const where = await call.locate()
  const deadline = new Deadline(host.now)
  const disk = new Disk(host, where.platform, deadline)
  const [path = ''] = given.map((word) => fromNative(word, where.platform))
  if (allowed && !(await areWithin(given, allowed, disk))) {
    return `jackline guard: refused ${tool} of ${cleaned(path) || 'no path'}. Only an absolute path inside AGENT_ALLOWED_PATHS may be used: ${cleaned(allowed, 600)}`
  }
  const inspection = isSuspect ? await Inspection.open(host, where, deadline) : undefined
  if (!inspection) return undefined
  const real = await landing(rootOf(path) ? path : child(inspection.places.cwd, path), disk)
  if (!(await ownFiles(inspection)).some((own) => isWithin(real, own))) return undefined
  const before = (await disk.read(real)) ?? ''
  if (isSettingsFile(real) && !changesHooks(before, edited(before, input))) return undefined

  const shown = cleaned(inspection.places.show(real))
  const matter = {
    report: `jackline guard: held \`${tool} ${shown}\`\n${ownFileMessage(shown)}`,
    command: `${tool} ${shown}`,
    what: shown,
    rule: 'jackline.consent',
    project: await projectOf(inspection),
    code: codeOf(JSON.stringify(input), where.cwd, [real]),
  }
  return askConsent(matter, call)
}

async function areWithin(words: readonly string[], allowed: string, disk: Disk): Promise<boolean> {
  const landings = (all: readonly string[]): Promise<string[]> =>
    Promise.all(
      all
        .map((word) => fromNative(word, disk.platform))
        .filter((path) => rootOf(path) !== '')
        .map((path) => landing(path, disk)),
    )
  const [paths, folders] = [
    await landings(words),
    await landings(allowed.split(disk.platform === 'windows' ? ';' : ':')),
  ]
  return (
    paths.length > 0 &&
    paths.length === words.length &&
    paths.every((path) => path !== '' && folders.some((folder) => folder !== '' && isWithin(path, folder)))
  )
}

/** Follows each link before the `..` after it. Empty behind a link that leads nowhere, since a write would follow it. */
async function landing(path: string, disk: Disk): Promise<string> {
  let at = rootOf(path)
  for (const name of namesOf(path)) {
    const next = name === '..' ? parentOf(at) : child(at, name)
    at = (await disk.stat(next)) ? ((await disk.realPath(next)) ?? '') : next
    if (at === '') break
  }
  return at
}

function edited(text: string, input: Input): string {
  if (typeof input.content === 'string') return input.content
  const edits: Input[] = Array.isArray(input.edits) ? input.edits : [input]
  return edits.reduce(
    (now, { old_string, new_string, replace_all }) =>
      now[replace_all ? 'replaceAll' : 'replace'](String(old_string), () => String(new_string)),
    text.replaceAll('\r\n', '\n'),
  )
}
