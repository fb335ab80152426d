/** Whether this is where Claude Code saved a long result of this conversation, rather than a file of the user's. */
export function isSavedOutput(path: string, conversation: string): boolean {
  const names = path.split(/[\\/]/)
  return names.at(-2) === 'tool-results' && names.includes(conversation) && !names.includes('..')
}
