// Tells a call that was refused from one that ran and failed. Both are errors in a transcript.

export interface Refusal {
  /** A part of Jackline, such as `guard` or `shield`; or `user`, `hook` or `permissions`. */
  readonly by: string
  /** The command that the refusal offered instead. */
  readonly safer: string | undefined
}

/** What the host puts before the reason that a mod or a hook gives. */
const OURS =
  /^(?:<tool_use_error>|Error: |PreToolUse:\S+ hook (?:blocking )?error: (?:\[.*?\]: )?|Blocked by hook: )*jackline ([a-z-]+): (?!this was withheld)/
const OTHERS: readonly (readonly [by: string, wording: RegExp])[] = [
  ['user', /^The user doesn't want to (?:proceed|take this action)|^User rejected/],
  ['hook', /^(?:PreToolUse:\S+ hook|Hook PreToolUse:\S+ denied|\w+ operation blocked by hook|Blocked by hook)/],
  ['permissions', /^Permission (?:to use|for this)\b|^Claude requested permissions|^This command requires approval/],
]
const LEAD_CHARACTERS = 1_000

/** `denialKind` is the host's own mark, which older versions do not write. */
export function refusalIn(error: string, denialKind: unknown): Refusal | undefined {
  const lead = error.slice(0, LEAD_CHARACTERS)
  const bare = lead.replace(/^(?:<tool_use_error>|Error: )+/, '')
  // The secret guard hides the values in a failed command's output by denying the result.
  if (/^Exit code \d/.test(bare)) return undefined
  const by =
    OURS.exec(lead)?.[1] ??
    OTHERS.find(([, wording]) => wording.test(bare))?.[0] ??
    (denialKind === undefined ? undefined : /user/.test(String(denialKind)) ? 'user' : 'permissions')
  return by === undefined ? undefined : { by, safer: /^Safer: (.+)/m.exec(error)?.[1] }
}
