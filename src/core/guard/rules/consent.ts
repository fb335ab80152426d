import { baseName } from '../../paths.ts'
import { Options } from '../../shell/options.ts'
import { isKnown } from '../../shell/unknown.ts'
import { NOTHING, type Rule } from './rule.ts'

const JACKLINE = /^jackline(?:\.cjs|\.cmd|@.*)?$/
const TURNS_OFF =
  /^plugins? (?:marketplace )?(?:disable|uninstall|remove|rm|configure) .*(?:blast-guard|secret-guard|jackline)/

export const consentRule: Rule = {
  id: 'jackline.consent',
  programs: ['jackline', 'jackline.cjs', 'node', 'claude'],
  loses: "The user's say over a held command, a policy or the guards' own settings.",
  advice: 'Ask the user to run it in a terminal of their own.',
  holds: [
    'jackline allow 1a2b3c4d',
    'npx jackline trust',
    'jackline uninstall --yes',
    'claude plugin disable blast-guard',
    'node dist/jackline.cjs allow 1a2b3c4d',
  ],
  passes: ['jackline undo --list', 'jackline log', 'node scripts/access.js allow'],

  read({ program, args }) {
    const { operands } = new Options(args)
    const [name = '', action = ''] = program === 'node' ? operands : [program, ...operands]
    const isOwn = JACKLINE.test(baseName(name)) && (!isKnown(action) || /^(?:allow|trust|uninstall)$/.test(action))
    if (!isOwn && !(program === 'claude' && TURNS_OFF.test(operands.join(' ')))) return NOTHING
    return {
      effects: [
        { kind: 'destroy', what: "the user's say: only they may allow a command, trust a policy or turn a guard off" },
      ],
      safer: 'jackline log',
    }
  },
}
