// Writes the index of the rules from their declarations.

import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { isRule, type Reader } from '../src/core/guard/rules/rule.ts'

const RULES = path.resolve(import.meta.dirname, '../src/core/guard/rules')

const HEAD = `// Which file reads which programs, so that a call loads only the rules that it meets.
// Generated from the declarations: \`npx vitest run reference -u\`.
// biome-ignore-all format: generated

import type { Reader } from './rule.ts'

export type Shelf = readonly [file: string, programs: string, load: () => Promise<Reader | readonly Reader[]>]

/** Where several claim a program, they are asked in this order: rules first, then by file. */
export const SHELVES: readonly Shelf[] = [
`

export async function shelvesText(): Promise<string> {
  const files = fs.readdirSync(RULES, { recursive: true, encoding: 'utf8' }).map((file) => file.replaceAll('\\', '/'))
  const [rules, others]: [string[], string[]] = [[], []]
  for (const file of files.filter((name) => name.endsWith('.ts')).sort()) {
    const exported: Record<string, unknown> = await import(pathToFileURL(path.join(RULES, file)).href)
    for (const name of Object.keys(exported).sort()) {
      const readers = [exported[name]].flat().filter(isReader)
      const programs = readers.flatMap((reader) => reader.programs).join('|')
      const line = `  ['${file}', '|${programs}|', async () => (await import('./${file}')).${name}],\n`
      if (readers.length > 0) (readers.some(isRule) ? rules : others).push(line)
    }
  }
  return `${HEAD}${[...rules, ...others].join('')}]\n`
}

function isReader(value: unknown): value is Reader {
  return typeof value === 'object' && value !== null && 'programs' in value && 'read' in value
}
