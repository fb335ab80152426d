const ENDINGS = {
  unasked: 'Nothing was run. Use the safer way if it does the job; if this loss is intended, ask the user.',
  final: 'Nothing was run.',
  declined: 'The user was shown this and did not approve it, so nothing was run. Ask them how to go on.',
} as const

/** What the agent is told when a held command does not run. */
export function refusal(report: string, why: keyof typeof ENDINGS, code?: string): string {
  const offer = code ? ` They can let it through once by running \`jackline allow ${code}\` themselves.` : ''
  return `${report}\n${ENDINGS[why]}${offer}`
}
