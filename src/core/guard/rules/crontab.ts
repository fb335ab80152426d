import { Options } from '../../shell/options.ts'
import { UNKNOWN_OUTPUT } from '../../shell/stream.ts'
import { NOTHING, type Rule } from './rule.ts'

const THE_CRONTAB = 'crontab -l'

export const crontabRule: Rule = {
  id: 'system.crontab',
  programs: ['crontab'],
  loses: "The user's scheduled jobs, of which cron keeps no copy.",
  advice: 'Edit the list that `crontab -l` prints, and give that back to `crontab -`.',
  holds: ['crontab -r', "echo '0 3 * * * backup' | crontab -"],
  passes: [
    'crontab -l',
    "(crontab -l; echo '0 3 * * * backup') | crontab -",
    'crontab -l > jobs && echo x >> jobs && crontab jobs',
  ],

  async read({ args, stdin }, { files }) {
    const options = new Options(args, { valued: '-u' })
    if (options.has('-l')) return { effects: [], stdout: { ...UNKNOWN_OUTPUT, sources: [THE_CRONTAB] } }
    const [file = '-'] = options.operands
    const sources = file === '-' ? stdin.sources : await files.sourcesOf(file)
    if (!options.has('-r') && (options.has('-e -T -V') || sources?.includes(THE_CRONTAB))) return NOTHING
    return { effects: [{ kind: 'destroy', what: 'every job in the crontab' }], safer: 'crontab -l' }
  },
}
