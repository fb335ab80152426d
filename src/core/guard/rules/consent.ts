import { baseName } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { isKnown } from '../../shell/unknown.ts'
import { NOTHING, type Rule } from './rule.ts'

const JACKLINE = /^jackline(?:\.cjs|\.cmd|@.*)?$/

export const consentRule: Rule = {
  id: 'jackline.consent',
  programs: ['jackline', 'jackline.cjs', 'node'],
  loses: "The user's say over a held command or a project's policy.",
  advice: 'Ask the user to run it in a terminal of their own.',
  holds: ['jackline allow 1a2b3c4d', 'npx jackline trust', 'node dist/jackline.cjs allow 1a2b3c4d'],
  passes: ['jackline undo --list', 'jackline log', 'node scripts/access.js allow'],

  read({ program, args }) {
    const { operands } = new Options(args)
    const [name = '', action = ''] = program === 'node' ? operands : [program, ...operands]
    if (!JACKLINE.test(baseName(name)) || (isKnown(action) && action !== 'allow' && action !== 'trust')) return NOTHING
    return {
      effects: [{ kind: 'destroy', what: "the user's say: only they may allow a command or trust a policy" }],
      safer: 'jackline log',
    }
  },
}
