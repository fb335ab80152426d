import { baseName, child } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { UNKNOWN_OUTPUT } from '../../shell/stream.ts'
import type { Effect } from '../effects.ts'
import type { View } from '../view.ts'
import { write } from './overwrite.ts'
import { REMOTE } from './rsync.ts'
import { NOTHING, type Rule } from './rule.ts'

/** For each program, the local files that it writes. */
const OUTPUTS: Record<string, (args: readonly string[], files: View) => Promise<string[]> | string[]> = {
  curl(args) {
    const options = new Options(args, {
      valued: '-o -H -d -X -u -A -b -c -D -e -F -m -r -T -w -x -E -K -U -y -Y -z --output --output-dir --header --data',
    })
    if (options.has('-C --continue-at --no-clobber --skip-existing')) return []
    const urls = options.has('-O --remote-name --remote-name-all')
      ? options.operands.filter((word) => word.includes('://'))
      : []
    const names = [...options.values('-o --output'), ...urls.map((url) => baseName(url.replace(/[?#].*/s, '')))]
    const folder = options.value('--output-dir')
    return names.map((name) => (folder && name !== '-' ? child(folder, name) : name))
  },
  wget(args) {
    const options = new Options(args, { valued: '-O -o -a -e -i -P -U -T -t --output-document --output-file' })
    // `-nc` is read as `-n -c`, and keeps the file as `-c` does.
    return options.values(
      options.has('-c --continue --no-clobber') ? '-o --output-file' : '-O -o --output-document --output-file',
    )
  },
  scp: (args, files) => downloadedTo(new Options(args, { valued: '-c -F -i -J -l -o -P -S' }).operands, files),
  pg_dump: (args) => new Options(args, { valued: '-f -d -h -p -U -F -n -N -t -T --file' }).values('-f --file'),
  openssl: (args) => args.filter((_, at) => /^-(?:key)?out$/.test(args[at - 1] ?? '')),
}

/** Where a copy of the form `source… target` lands, if that is on this machine. */
export async function downloadedTo(operands: readonly string[], files: View): Promise<string[]> {
  const target = operands.at(-1)
  if (target === undefined || REMOTE.test(target)) return []
  const isFolder = (await files.stat(target, true))?.kind === 'folder'
  return operands.slice(0, -1).map((from) => (isFolder ? child(target, baseName(from.replace(REMOTE, ''))) : target))
}

export const outputRule: Rule = {
  id: 'files.output',
  programs: Object.keys(OUTPUTS),
  loses: 'A file that is already where a download, a dump or a new key is written.',
  advice: 'Write to a new file, and compare.',
  holds: ['curl -sSo .env https://example.com/env', 'scp prod:/srv/app/.env .', 'openssl rand -hex -out .env 32'],
  passes: ['curl -o page.html https://example.com', 'wget -qO- https://example.com', 'scp prod:/var/log/app.log .'],

  async read({ program, args }, { files }) {
    const paths = (await OUTPUTS[program]?.(args, files)) ?? []
    if (paths.length === 0) return NOTHING
    return { effects: paths.flatMap((path): Effect[] => (path === '-' ? [] : write(path, UNKNOWN_OUTPUT))) }
  },
}
