export interface Frontmatter {
  readonly title: string | undefined
  readonly status: string | undefined
  readonly body: string
}

/** Each of the two keys is read alone, so that a mistake in the YAML around it loses nothing. */
export function splitFrontmatter(text: string): Frontmatter {
  const [whole = '', fields = ''] = /^--- *\n([\s\S]*?)\n(?:---|\.\.\.) *(?:\n|$)/.exec(text) ?? []
  // When it is never closed, a later rule would seem to close it, with the plan inside.
  const isFrontmatter = /^[\w-]+ *:/m.test(fields) && !/^(?:#{2,6} |\||(?:[-*+] |\d+[.)] )?\[.\] )/m.test(fields)
  if (!isFrontmatter) return { title: undefined, status: undefined, body: text }
  return { title: field(fields, 'title'), status: field(fields, 'status'), body: text.slice(whole.length) }
}

function field(fields: string, key: string): string | undefined {
  const value = new RegExp(`^${key} *:(.*)`, 'im').exec(fields)?.[1]?.trim() ?? ''
  const quoted = /^(["'])(.*)\1(?: +#.*)?$/.exec(value)?.[2]
  return quoted ?? (/^(?:$|["'[{|>])/.test(value) ? undefined : value.replace(/ #.*/, ''))
}
