import fs from 'node:fs'
import type { Entry, FileInfo, FileKind, Host, Platform } from '../core/host.ts'
import { NotPermitted } from '../core/limits.ts'
import { runProcess } from './run-process.ts'

export const PLATFORM: Platform =
  process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux'

const NOTHING_THERE = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE']
const NOT_PERMITTED = ['EACCES', 'EPERM']

// The disk is read synchronously: for a process that lives a few milliseconds, that is the faster way.
export function nodeHost(env: NodeJS.ProcessEnv = process.env): Host {
  return {
    stat: async (path) => stat(path),
    realPath: async (path) => unless([...NOTHING_THERE, ...NOT_PERMITTED], () => fs.realpathSync.native(path)),
    list: async (path) =>
      unless(NOT_PERMITTED, () =>
        fs.readdirSync(path, { withFileTypes: true }).map((entry) => new LazyEntry(path, entry)),
      ),
    read: async (path) => fs.readFileSync(path, 'utf8'),
    run: (argv, options) => runProcess(argv, { ...options, env: { ...env, ...options.env } }),
    variable: async (name) => (Object.hasOwn(env, name) ? env[name] : undefined),
    environment: async () => new Map(Object.entries(env as Record<string, string>)),
    now: Date.now,
    after(ms, callback) {
      const timer = setTimeout(callback, ms)
      return () => clearTimeout(timer)
    },
  }
}

function stat(path: string): FileInfo | undefined {
  const look = (): fs.Stats | null => unless(NOTHING_THERE, () => fs.lstatSync(path, { throwIfNoEntry: false })) ?? null
  const found = unless(NOT_PERMITTED, look)
  if (found === undefined) throw new NotPermitted(path)
  return found ? { kind: kindOf(found), size: found.size, modifiedMs: found.mtimeMs } : undefined
}

/** Most entries of a listing are only ever asked for their name and kind. */
class LazyEntry implements Entry {
  readonly name: string
  readonly kind: FileKind
  private info: FileInfo | undefined

  constructor(
    private readonly folder: string,
    entry: fs.Dirent,
  ) {
    this.name = entry.name
    this.kind = kindOf(entry)
  }

  get size(): number {
    // A name that is not valid text cannot be looked up again, and must not read as an empty file.
    return this.details()?.size ?? 1
  }

  get modifiedMs(): number {
    return this.details()?.modifiedMs ?? 0
  }

  private details(): FileInfo | undefined {
    this.info ??= stat(`${this.folder}/${this.name}`)
    return this.info
  }
}

function kindOf(entry: fs.Dirent | fs.Stats): FileKind {
  return entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'other'
}

function unless<T>(expectedCodes: readonly string[], attempt: () => T): T | undefined {
  try {
    return attempt()
  } catch (error) {
    if (expectedCodes.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}
