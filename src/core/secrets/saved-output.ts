const SAVED_AT = /saved to:? ((?:\/|[A-Za-z]:\\)[^\n"]{0,1000}?tool-results[\\/][\w.-]+\.(?:txt|json))/g

/** Where Claude Code has saved long results, as the result or its text says. None is a file of the user's. */
export async function savedOutputsIn(
  result: unknown,
  text: string,
  conversation: () => Promise<string>,
): Promise<string[]> {
  const { persistedOutputPath } = (result ?? {}) as { persistedOutputPath?: string }
  const named = text.includes('tool-results') ? [...text.matchAll(SAVED_AT)].map(([, path = '']) => path) : []
  const paths = [...new Set(named.concat(persistedOutputPath ?? []))]
  const id = paths.length > 0 ? await conversation() : ''
  return paths.filter((path) => {
    const names = path.split(/[\\/]/)
    return names.at(-2) === 'tool-results' && names.includes(id) && !names.includes('..')
  })
}
