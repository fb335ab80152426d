import { Options } from '../../shell/options.ts'
import type { Effect } from '../effects.ts'
import type { Rule } from './rule.ts'

export const permissionsRule: Rule = {
  id: 'files.permissions',
  programs: ['chmod', 'chown', 'chgrp'],
  loses: 'The owners and modes of a home or system folder, which nothing records.',
  advice: 'Change only the files that need it.',
  holds: ['sudo chown -R $USER /etc', 'chmod -R 777 /', 'chmod -R 755 ~'],
  passes: ['chmod +x scripts/build.sh', 'chmod -R u+w dist', 'sudo chown -R $USER ~/.npm'],

  read({ program, args }) {
    // `chmod -R -w x` takes its mode from what looks like an option.
    const modeAt = program === 'chmod' ? args.findIndex((arg) => /^-[rwxXst]+$/.test(arg)) : -1
    const options = new Options(args.filter((_, at) => at !== modeAt))
    const paths = modeAt >= 0 || options.has('--reference') ? options.operands : options.operands.slice(1)
    const effects = paths.map((path): Effect => ({ kind: 'permissions', path }))
    return { effects: options.has('-R --recursive') ? effects : [], status: 'either' }
  },
}
