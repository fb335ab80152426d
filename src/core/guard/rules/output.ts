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
      valued: '-o -H -d -X -u -A -b -c -D -e -F -m -r -T -w -x --output --header --data',
    })
    if (options.has('-C --no-clobber --output-dir')) return []
    const urls = options.has('-O --remote-name') ? options.operands.filter((word) => word.includes('://')) : []
    return [...options.values('-o --output'), ...urls.map((url) => baseName(url.replace(/[?#].*/s, '')))]
  },
  wget: (args) => new Options(args, { valued: '-O -P -U -T -t --output-document' }).values('-O --output-document'),
  async scp(args, files) {
    const { operands } = new Options(args, { valued: '-c -F -i -J -l -o -P -S' })
    const target = operands.at(-1)
    if (target === undefined || REMOTE.test(target)) return []
    const isFolder = (await files.stat(target, true))?.kind === 'folder'
    return operands.slice(0, -1).map((from) => (isFolder ? child(target, baseName(from.replace(REMOTE, ''))) : target))
  },
  openssl: (args) => args.filter((_, at) => /^-(?:key)?out$/.test(args[at - 1] ?? '')),
}

export const outputRule: Rule = {
  id: 'files.output',
  programs: Object.keys(OUTPUTS),
  loses: 'A file that is already where a download or a new key is written.',
  advice: 'Write to a new file, and compare.',
  holds: ['curl -sSo .env https://example.com/env', 'scp prod:/srv/app/.env .', 'openssl rand -hex -out .env 32'],
  passes: ['curl -o page.html https://example.com', 'wget -qO- https://example.com', 'scp prod:/var/log/app.log .'],

  async read({ program, args }, { files }) {
    const paths = (await OUTPUTS[program]?.(args, files)) ?? []
    if (paths.length === 0) return NOTHING
    return { effects: paths.flatMap((path): Effect[] => (path === '-' ? [] : write(path, UNKNOWN_OUTPUT))) }
  },
}
