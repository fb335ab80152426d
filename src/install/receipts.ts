// What was installed where. The settings themselves say which entries are Jackline's; a receipt adds what they cannot.

import { writeFileSync } from 'atomically'
import { child } from '../core/paths.ts'
import type { Agent } from '../core/policy/locations.ts'
import { parseRecord, recordText } from '../core/state/records.ts'
import { type Blanks, readText } from './settings-file.ts'

export type Way = 'mods' | 'hooks'

export interface Receipt {
  readonly agent: Agent
  readonly file: string
  readonly way: Way
  readonly blanks: Blanks
  readonly addedVersion?: boolean
  /** The folders that were made for the file, innermost first. */
  readonly folders: readonly string[]
}

export function readReceipts(root: string): Receipt[] {
  return parseRecord<{ installs: Receipt[] }>(readText(child(root, 'installs.json')))?.installs ?? []
}

export function writeReceipts(root: string, installs: readonly Receipt[]): void {
  writeFileSync(child(root, 'installs.json'), recordText({ installs }))
}
