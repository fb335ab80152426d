// What the agent and the user are told about the protection. Names only.

import { below, child, isWithin } from '../paths.ts'
import { counted, grouped } from '../text/numbers.ts'
import { printable } from '../text/printable.ts'
import type { Keyring } from './sources/keyring.ts'

const MOST_NAMES = 40
const MOST_FILES = 20

export function noteToAgent(keyring: Keyring): string {
  const isMasking = keyring.protection.settings.mode === 'value'
  const masking = [
    'Secret values in what you are shown are replaced by markers such as ‹hidden: NAME›. The files themselves are unchanged.',
    'To edit such a file, read it and keep its markers as they are: each becomes its value again in that file. A marker is of no use in a command or in another file.',
  ]
  return [
    ...(isMasking ? masking : ['A call that names a protected file is refused, unless it only loads the file.']),
    'Use a secret as $NAME, or let a program load its file (`set -a; . ./.env; set +a`, `--env-file`). Never print one; report only whether the command worked.',
    ...holdings(keyring, true),
  ].join('\n')
}

export function statusOf(keyring: Keyring, isOn: boolean, withheldCount: number): string {
  const { redactor, protection } = keyring
  const counts = `${grouped(redactor.hiddenCount)} hidden and ${counted(withheldCount, 'result')} withheld so far`
  return [
    `Protection is ${isOn ? 'on' : 'OFF'}, in ${protection.settings.mode} mode: ${counted(redactor.vault.size, 'value')} known, ${counts}.`,
    ...holdings(keyring, false),
    ...problemsOf(keyring),
  ].join('\n')
}

export function problemsOf(keyring: Keyring): string[] {
  return [...keyring.files].flatMap(([path, { badLines, text, kind }]) => {
    if (text === undefined && kind === 'env')
      return `${shown(path, keyring)} is not a readable file of at most 2 MB, so its values are not known`
    if (badLines.length === 0) return []
    return `${shown(path, keyring)}, ${badLines.length === 1 ? 'line' : 'lines'} ${some(badLines.map(String), 5)}: not NAME=value. The rest is protected`
  })
}

/** What is in the home folder is none of the agent's business until it asks. */
function holdings(keyring: Keyring, isForAgent: boolean): string[] {
  const files = [...keyring.files]
    .filter(
      ([path, { kind, secrets }]) =>
        kind === 'env' || (secrets.length > 0 && (!isForAgent || isWithin(path, keyring.protection.project))),
    )
    .map(([path, { kind, secrets }]) => {
      const names = kind === 'env' ? [...new Set(secrets.map(({ name }) => name))].sort() : []
      return `- ${shown(path, keyring)}${names.length > 0 ? `: ${some(names, MOST_NAMES)}` : ''}`
    })
    .sort()
  const rest = files.length > MOST_FILES ? [`- and ${grouped(files.length - MOST_FILES)} more files`] : []
  const environmentNames = keyring.environmentNames.filter((name) => !name.startsWith('CLAUDE_CODE_'))
  const variables =
    environmentNames.length > 0 ? [`- the environment: ${some(environmentNames.toSorted(), MOST_NAMES)}`] : []
  const lines = [...files.slice(0, MOST_FILES), ...rest, ...variables].map(printable)
  return lines.length > 0 ? ['Protected:', ...lines] : []
}

function some(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${grouped(names.length - most)} more` : '')
}

function shown(path: string, { protection: { project, home } }: Keyring): string {
  return printable(
    isWithin(path, project)
      ? below(path, project)
      : home && isWithin(path, home)
        ? child('~', below(path, home))
        : path,
  )
}
