import fs from 'node:fs'
import path from 'node:path'
import type { WritingHost } from '../core/host.ts'
import { nodeHost } from './node-host.ts'

const PRIVATE_FILE = { mode: 0o600 }

export function writingHost(env: NodeJS.ProcessEnv = process.env): WritingHost {
  return {
    ...nodeHost(env),
    makeFolder: async (folder) => makeFolder(folder),
    setMode: async (folder, mode) => fs.chmodSync(folder, mode),
    async write(file, text) {
      makeFolder(path.dirname(file))
      fs.writeFileSync(file, text, PRIVATE_FILE)
    },
    async append(stem, text) {
      makeFolder(path.dirname(stem))
      fs.appendFileSync(`${stem}.jsonl`, text, PRIVATE_FILE)
    },
    rename: async (from, to) => fs.renameSync(from, to),
    remove: async (file) => fs.rmSync(file, { force: true }),
    async removeTree(folder) {
      openUp(folder)
      fs.rmSync(folder, { recursive: true, force: true })
    },
    details: async (paths) =>
      paths.map((file) => {
        const found = fs.lstatSync(file, { throwIfNoEntry: false })
        return found && { mode: found.mode & 0o7777, createdMs: found.birthtimeMs }
      }),
    linkTarget: async (link) => fs.readlinkSync(link),
    newId: () => Math.random().toString(16).slice(2, 10).padEnd(8, '0'),
  }
}

/** Node's own recursion never ends where a folder that is there takes no new ones, as in /proc. */
function makeFolder(folder: string): void {
  if (fs.existsSync(folder)) return
  if (path.dirname(folder) !== folder) makeFolder(path.dirname(folder))
  try {
    fs.mkdirSync(folder, 0o700)
  } catch (error) {
    if (!fs.existsSync(folder)) throw error
  }
}

/** Nothing can be removed from a read-only folder. */
function openUp(folder: string): void {
  fs.chmodSync(folder, 0o700)
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) openUp(path.join(folder, entry.name))
  }
}
