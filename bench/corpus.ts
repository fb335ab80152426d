import fs from 'node:fs'
import path from 'node:path'
import { REPO } from '../harness/scratch.ts'
import { drawn } from '../harness/secrets.ts'

const SOURCE = /\.(?:[cm]?[jt]sx?|json|ya?ml|md|py|go|rs|java|rb|sh|toml|lock|c|h)$|^go\.sum$/
/** Its rules and their examples are full of what looks like secrets. */
const ABOUT_SECRETS = /secretlint|cc-safety-net/
const LARGEST_BYTES = 400_000

/** Real source, docs and lockfiles, in an order that is random but the same each time. */
export function sourceFiles(bytes: number, folder = path.join(REPO, 'node_modules')): { name: string; text: string }[] {
  const names = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE.test(entry.name) && !ABOUT_SECRETS.test(entry.parentPath))
    .map((entry) => path.join(entry.parentPath, entry.name))
    .map((name) => ({ name, order: drawn(path.relative(folder, name)) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
  const files: { name: string; text: string }[] = []
  let left = bytes
  for (const name of [path.join(REPO, 'package-lock.json'), ...names.map((file) => file.name)]) {
    const { size } = fs.statSync(name)
    if (size > LARGEST_BYTES || left <= 0) continue
    files.push({ name, text: fs.readFileSync(name, 'utf8') })
    left -= size
  }
  return files
}
