import type { EngineInterface, FsEntry, FsStat } from 'claude-code'
import type { FileKind, Host, Platform, RunOptions, RunResult, Whereabouts } from '../core/host.ts'
import { NotPermitted } from '../core/limits.ts'

// The host's scanner lets `$` go only to functions that are declared with `function`, and only be called through.

export function modHost($: EngineInterface): Host {
  return {
    async stat(path) {
      const found = await $.fs
        .stat(path)
        .catch(unless(/ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP/))
        .catch((error: unknown) => {
          throw /EACCES|EPERM/.test(String(error)) ? new NotPermitted(path) : error
        })
      return found && { kind: kindOf(found), size: found.size, modifiedMs: found.mtimeMs }
    },
    realPath: async (path) =>
      (await $.fs.stat(path, { resolve: true }).catch(unless(/ENOENT|ENOTDIR|ELOOP|EACCES|EPERM/)))?.realPath,
    async list(path) {
      const entries = await $.fs.list(path).catch(unless(/EACCES|EPERM/))
      return entries?.map((entry) => ({
        name: entry.name,
        kind: kindOf(entry),
        size: entry.size,
        modifiedMs: entry.mtimeMs,
      }))
    },
    read: (path) => $.fs.read(path),
    run: (argv, options) => run($, argv, options),
    variable: (name) => variable($, name),
    environment: () => environment($),
    now: () => Date.now(),
    after(ms, callback) {
      const timer = $.clock.after(Math.max(1, ms), callback)
      return () => timer.cancel()
    },
  }
}

let platform: Platform | undefined

export async function whereaboutsOf($: EngineInterface): Promise<Whereabouts> {
  const [cwd, project] = await Promise.all([$.session.cwd(), $.session.root()])
  platform ??= /^(?:[a-z]:|\\\\)/i.test(cwd) ? 'windows' : (await $.fs.exists('/System/Library')) ? 'macos' : 'linux'
  return { cwd, project, platform }
}

async function run($: EngineInterface, argv: readonly string[], options: RunOptions): Promise<RunResult> {
  const result = await $.process.run(argv, options)
  if (!result.isStdoutTruncated) return result
  // Only a stream gives more than 4 MiB, as the index of a large repository needs. It is known to end in time.
  let stdout = ''
  for await (const { stream, text } of $.process.spawn({
    argv,
    cwd: options.cwd,
    env: options.env,
    input: options.stdin,
  })) {
    if (stream === 'stdout') stdout += text
  }
  return { ...result, stdout }
}

/** `$.env` takes only names that are written out, so any other is asked of a child process. */
async function variable($: EngineInterface, name: string): Promise<string | undefined> {
  switch (name) {
    case 'HOME':
      return $.env.get('HOME')
    case 'USERPROFILE':
      return $.env.get('USERPROFILE')
    case 'TMPDIR':
      return $.env.get('TMPDIR')
    case 'TEMP':
      return $.env.get('TEMP')
    case 'JACKLINE_HOME':
      return $.env.get('JACKLINE_HOME')
    case 'XDG_STATE_HOME':
      return $.env.get('XDG_STATE_HOME')
    case 'LOCALAPPDATA':
      return $.env.get('LOCALAPPDATA')
    case 'AGENT_ALLOWED_PATHS':
      return $.env.get('AGENT_ALLOWED_PATHS')
    case 'SHELL':
      return $.env.get('SHELL')
    default: {
      const printed = await $.process.run(['printenv', name], { timeoutMs: 500 }).catch(() => undefined)
      return printed?.exitCode === 0 ? printed.stdout.replace(/\r?\n$/, '') : undefined
    }
  }
}

/** `$.env` cannot list, but a child process inherits it all. */
async function environment($: EngineInterface): Promise<Map<string, string>> {
  const isWindows = (await whereaboutsOf($)).platform === 'windows'
  const { stdout } = await $.process.run(isWindows ? ['cmd', '/c', 'set'] : ['/usr/bin/env', '-0'], { cwd: '/' })
  const records = stdout.split(isWindows ? '\r\n' : '\0').filter((record) => record.indexOf('=') > 0)
  return new Map(records.map((record) => [record.slice(0, record.indexOf('=')), record.slice(record.indexOf('=') + 1)]))
}

function kindOf({ kind, isLink }: FsEntry | FsStat): FileKind {
  return isLink ? 'link' : kind === 'dir' ? 'folder' : kind
}

function unless(expected: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!expected.test(String(error).split(' ').at(-1) ?? '')) throw error
  }
}
