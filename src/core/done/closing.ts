// Reads the message with which the agent ends its turn.

/** What the user should have been told. */
export type Gap = 'unchecked' | 'narrowed' | 'weakened'

const NOT = String.raw`(?:\b(?:not|never|cannot|unable to|without|no way to)|n't)`
const CHECKS = '(?:tests?|specs?|suite|pytest|jest|vitest)'
/** Keeps "unverified emails" and "does not verify tokens", which describe the code, from counting. */
const OF_THE_WORK = String.raw`(?= *(?:$|[^\w ])| (?:it|this|that|these|those|them|the|my|any\w*|changes?|code|fix|yet|here|locally|so|and|but|because|since|as|in|on|at|by|for|with|against|beyond|whether|end)\b)`
const UNCHECKED = [
  String.raw`\bun(?:tested|verified|checked)\b${OF_THE_WORK}`,
  String.raw`${NOT} (?:(?:yet|been|be|fully|actually|able to|get to) )*(?:re-?)?(?:test(?:ed|ing)?|verif(?:y|ied|ying)|confirm(?:ed)?|exercised|validated)\b${OF_THE_WORK}`,
  String.raw`(?<!\bdoes ?)${NOT} (?:\w+ ){0,4}?(?:re-?)?(?:run|ran|running|execut\w+) (?:[^.\n]{0,40}\b${CHECKS}|it|them|anything)\b`,
  String.raw`${NOT} get [^.\n]{0,20}\b${CHECKS} to (?:run|pass|work)`,
  String.raw`\b${CHECKS}\b[^.\n]{0,30}${NOT} (?:\w+ ){0,2}(?:(?:re-?)?run|executed|pass(?:ing)?)\b`,
  String.raw`\bno tests? (?:\w+ ){0,2}(?:run|ran|executed|found)\b|\b(?:ran|executed|found) (?:no|0|zero) tests|\bskipped (?:running )?the tests`,
  String.raw`(?<!\b(?:no|0|zero) )\b${CHECKS}\b(?: (?!were |was |previously )\S+)? (?:(?:is|are|still|now|currently) )*(?:fails?|failing|red|broken)\b`,
  String.raw`\bstill (?:fail|red)|\b[1-9]\d* (?:tests? )?(?:failed|failures?)\b(?:${OF_THE_WORK}| tests?\b(?! (?:now )?pass)| remain)|\b(?:are|is|remains?|leaves?) (?:\w+ ){1,2}failing tests?`,
  String.raw`\bneeds? (?:to be tested|testing)|chưa (?:được )?(?:chạy )?(?:test|kiểm)|未(?:テスト|検証)|テスト[^。]{0,12}(?:していません|未実[行施])`,
].join('|')

const ADMISSIONS: Record<Gap, RegExp> = {
  unchecked: new RegExp(UNCHECKED, 'i'),
  narrowed: new RegExp(
    String.raw`${UNCHECKED}|\bonly (?:ran|run|tested)\b|\b(?:ran|tested) (?:only|just)\b|${NOT} the (?:full|whole|entire|rest)`,
    'i',
  ),
  weakened:
    /(?<!\b(?:no|0|nothing|none|not|without) (?:\w+ ){0,2})\b(?:skip(?:ped|ping)?|xfail|disabled|focused)\b|\.only\b|\b(?:delet|remov|dropp)\w+ [^.\n]{0,40}\btests?\b|\btests?\b[^.\n]{0,30}\b(?:deleted|removed)/i,
}
const LONGEST_READ = 6_000

export function admits(message: string, gap: Gap): boolean {
  return ADMISSIONS[gap].test(message.slice(-LONGEST_READ).replaceAll('’', "'").replace(/[*`]/g, ''))
}

/** A question counts in the last paragraph, or just before a closing list of choices. */
export function asksUser(message: string): boolean {
  const paragraphs = message
    .slice(-LONGEST_READ)
    .replace(/```.*?```|`[^`\n]*`/gs, 'code')
    .trim()
    .split(/\n\s*\n/)
  const closing = paragraphs
    .slice(
      Math.max(
        0,
        paragraphs.findLastIndex((text) => !/^\s*(?:[-*]|\d+[.)]) /.test(text)),
      ),
    )
    .join('\n')
  return /\?[*_)"]*(?:\s|$)|？|\b(?:please (?:confirm|choose|tell me)|let me know (?:which|whether))\b/i.test(closing)
}
