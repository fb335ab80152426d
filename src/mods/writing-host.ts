import type { EngineInterface } from 'claude-code'
import { batches, mapInParallel } from '../core/batches.ts'
import type { Details, Platform, WritingHost } from '../core/host.ts'
import { recordsOf } from '../core/shell/stream.ts'
import { State } from '../core/state/state.ts'
import { modHost, whereaboutsOf } from './mod-host.ts'
import { append, flush } from './segments.ts'

// `$.fs` writes owner-only files and makes their folders so too. The rest is left to the system's own programs.

const ARGUMENT_CHARACTERS = 100_000

export async function findState($: EngineInterface): Promise<State> {
  const { platform } = await whereaboutsOf($)
  return State.find(writingHost($, platform), platform)
}

export function writingHost($: EngineInterface, platform: Platform): WritingHost {
  const remove = async (path: string): Promise<void> => {
    await $.fs.remove(path).catch((error: unknown) => {
      if (!/ENOENT/.test(String(error))) throw error
    })
  }
  const reading = modHost($)
  return {
    ...reading,
    async makeFolder(folder) {
      if (await $.fs.exists(folder)) return
      const marker = `${folder}/${newId()}`
      await $.fs.write(marker, '')
      await remove(marker)
    },
    async setMode(folder, mode) {
      // On Windows the user's own folders are private already.
      if (platform !== 'windows') await succeed($, ['chmod', mode.toString(8), folder])
    },
    write: (path, text) => $.fs.write(path, text),
    append: (stem, text, mayWait) => append($, stem, text, newId(), mayWait),
    list: (path) => flush($).then(() => reading.list(path)),
    rename: (from, to) => $.fs.rename(from, to),
    remove,
    async removeTree(folder) {
      if (platform === 'windows')
        return void (await succeed($, ['cmd', '/c', 'rd', '/s', '/q', folder.replaceAll('/', '\\')]))
      // Nothing can be removed from a read-only folder.
      await $.process.run(['find', folder, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', '700', '{}', ';'])
      await succeed($, ['rm', '-rf', folder])
    },
    details: (paths) => detailsOf($, paths, platform),
    linkTarget: (link) =>
      platform === 'windows'
        ? $.fs.stat(link, { resolve: true }).then(({ realPath }) => realPath ?? '')
        : succeed($, ['readlink', '-n', link]),
    newId,
  }
}

async function detailsOf(
  $: EngineInterface,
  paths: readonly string[],
  platform: Platform,
): Promise<(Details | undefined)[]> {
  if (platform === 'windows') return paths.map(() => ({ mode: 0, createdMs: 0 }))
  const format = platform === 'macos' ? ['-f', '%Mp%Lp %FB %N'] : ['-c', '%a %.3W %n']
  const found = new Map<string, Details>()
  await mapInParallel(
    batches(paths, ARGUMENT_CHARACTERS, ({ length }) => length + 9),
    2,
    async (batch) => {
      const { stdout } = await $.process.run(['stat', ...format, ...batch], { env: { LC_ALL: 'C' } })
      // Each path is absolute, so a line that does not start like a record goes on with a name.
      for (const record of recordsOf(stdout.replace(/\n(?=[0-7]+ \S+ \/|$)/g, '\0'), '\0')) {
        const [, mode = '', born, path = ''] = /^(\S+) (\S+) (.*)$/s.exec(record) ?? []
        found.set(path, { mode: Number.parseInt(mode, 8), createdMs: Number(born) * 1000 || 0 })
      }
    },
  )
  return paths.map((path) => found.get(path))
}

async function succeed($: EngineInterface, argv: readonly string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await $.process.run(argv)
  if (exitCode !== 0) throw new Error(`${argv[0]} failed (${stderr.trim()})`)
  return stdout
}

function newId(): string {
  return Math.random().toString(16).slice(2, 10).padEnd(8, '0')
}
