// What a program that is no test runner may do to the project's code.

import { gitOptions } from '../../shell/git-options.ts'
import type { Call } from '../../shell/world.ts'
import { isCode } from '../code-files.ts'

/** `edit` surely writes, `bring` has git put other content in place, and `other` may do anything. */
export type Effect = 'none' | 'edit' | 'bring' | 'other'

const READS =
  /^(?:cat|ls|dir|tree|less|more|bat|nl|od|xxd|hexdump|strings|file|stat|du|df|ps|pgrep|lsof|free|diff|cmp|comm|jq|column|paste|fold|rev|tr|cut|sort|awk|sed|realpath|readlink|printenv|env|type|whereis|(?:md5|sha\d+)sum|mkdir|chmod|kill|wait|ag|cloc)$/
const EDITS = /^(?:cp|mv|rm|ln|touch|patch|truncate|install|sponge|sd|ed)$/
const GIT_LEAVES_FILES =
  /^(?:status|log|diff|show|blame|grep|branch|tag|remote|config|add|commit|push|fetch|describe|reflog|shortlog|ls-\w+|rev-\w+|cat-file|merge-base|for-each-ref|check-ignore|)$/
const GIT_BRINGS =
  /^(?:pull|checkout|switch|stash|merge|rebase|reset|restore|cherry-pick|clone|submodule|worktree|bisect|clean)$/
const INTERPRETER =
  /^(?:python[\d.]*|py|node|deno|bun|tsx|ts-node|ruby|perl|php|bash|sh|zsh|pwsh|powershell|Rscript|julia|lua|go)$/

export function effectOf({ program, args }: Call): Effect {
  if (program === 'git') return gitEffect(args)
  if (program === 'gh') return args[1] === 'checkout' ? 'bring' : 'none'
  if (program === 'tee') return args.some((arg) => arg[0] !== '-' && mayBeCode(arg)) ? 'edit' : 'none'
  if (EDITS.test(program)) return 'edit'
  if (program === 'awk' && args.some((arg) => /print.*>|system/.test(arg))) return 'other'
  return READS.test(program) || args.join(' ') === '--version' ? 'none' : 'other'
}

export function removesFiles({ program, args }: Call): boolean {
  return /^(?:rm|mv)$/.test(program === 'git' ? (gitOptions(args).operands[0] ?? '') : program)
}

export function editsInPlace(program: string, args: readonly string[]): boolean {
  if (program === 'sort') return args.some((arg) => /^-o|^--output/.test(arg))
  return /^(?:sed|perl|awk|ruby)$/.test(program) && args.some((arg) => /^-[alnprsuwzE0]*i|^--in-place/.test(arg))
}

export function mayBeCode(path: string): boolean {
  return !path.startsWith('/dev/') && isCode(path.slice(path.lastIndexOf('/') + 1), ['.txt', '.md'])
}

/** As `grep passing` does. */
export function filtersOutFailures({ program, args }: Call): boolean {
  if (!/^(?:[ef]?grep|rg)$/.test(program)) return false
  const isInverted = args.some((arg) => /^-[A-Za-z]*v|^--invert/.test(arg))
  return args.some((arg) => /fail|not ok/i.test(arg)) === isInverted
}

function gitEffect(args: readonly string[]): Effect {
  const [action = '', ...rest] = gitOptions(args).operands.filter((word) => !/^(?:-q|--quiet)$/.test(word))
  const startsBranch = /^(?:checkout|switch)$/.test(action) && rest.length === 2 && /^-[bBcC]$/.test(rest[0] ?? '')
  const onlyLooks = /^(?:stash|worktree)$/.test(action) && /^(?:list|show)$/.test(rest[0] ?? '')
  if (GIT_LEAVES_FILES.test(action) || startsBranch || onlyLooks) return 'none'
  return GIT_BRINGS.test(action) ? 'bring' : 'edit'
}

/** The file that the call runs as a program, as it was spelled. */
export function fileRunBy({ program, executable, args }: Call): string | undefined {
  if (!INTERPRETER.test(program)) return executable?.includes('/') ? executable : undefined
  if (program === 'go' && args[0] !== 'run') return undefined
  const rest = args[0] === 'run' ? args.slice(1) : args
  const at = rest.findIndex((arg) => arg[0] !== '-')
  return rest.slice(0, Math.max(0, at)).some((arg) => /^-(?:[mcenlp]|-check|-eval)$/.test(arg)) ? undefined : rest[at]
}
