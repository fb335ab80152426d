// The core must run unchanged inside a mod and in Node: it imports nothing of theirs, and reads no clock or dice.
// That it uses no global of theirs is checked by compiling it without their types, in src/core/tsconfig.json.

import fs from 'node:fs'
import path from 'node:path'
import { REPO } from '../harness/scratch.ts'

const CORE = path.join(REPO, 'src/core')
const PURE_PACKAGES = [
  // Its default is the core's own; package.json gives Node a faster one.
  '#narrow',
  'unbash',
  'minimatch',
  'smol-toml',
  'valibot',
  're2js',
  'marked',
  'fast-string-width',
  'fastest-levenshtein',
]
const IMPURE = /\bDate\.now\b|\bnew Date\(\)|\bMath\.random\b|\bglobalThis\b/g

const faults: string[] = []
for (const name of fs.readdirSync(CORE, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.ts') || name.endsWith('.test.ts')) continue
  const file = path.join(CORE, name)
  const source = fs.readFileSync(file, 'utf8')
  for (const [, specifier = ''] of source.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)) {
    const isInside =
      specifier.startsWith('.') && path.resolve(path.dirname(file), specifier).startsWith(CORE + path.sep)
    if (!isInside && !PURE_PACKAGES.includes(specifier)) faults.push(`${name} imports ${specifier}`)
  }
  for (const [use] of source.matchAll(IMPURE)) faults.push(`${name} uses ${use}`)
}
console.log(faults.length === 0 ? 'src/core is pure.' : faults.join('\n'))
process.exitCode = faults.length === 0 ? 0 : 1
