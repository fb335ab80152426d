/** A command's long help. Each example is what follows `jackline`, unless it names the program itself. */
export function described(text: string, examples: readonly string[]): string {
  const lines = examples.map((example) => `  ${/\bjackline /.test(example) ? example : `jackline ${example}`}`)
  return `${text}\n\nExamples:\n${lines.join('\n')}`
}
