// The local configuration from which a tool learns what it talks to. It is only read: no tool is asked.

import { parseEnvFile } from '../../../secrets/sources/env-file.ts'
import { isKnown } from '../../../shell/unknown.ts'
import type { Call } from '../../../shell/world.ts'
import type { Surroundings } from '../rule.ts'

export class Settings {
  constructor(
    private readonly call: Call,
    private readonly surroundings: Surroundings,
  ) {}

  /** The first of these space-separated variables that is set. */
  async variable(names: string): Promise<string | undefined> {
    for (const name of names.split(' ')) {
      const value = this.call.exported.get(name) ?? (await this.surroundings.inspection?.host.variable(name))
      if (value && isKnown(value)) return value
    }
    return undefined
  }

  /** As `variable`, for tools that also load an env file. */
  async variableOrEnvFile(names: string): Promise<string | undefined> {
    const set = await this.variable(names)
    if (set !== undefined) return set
    const named = /(?:-e|-f|--env-file)[ =](\S{0,200}\.env[\w.-]*)/.exec(this.call.fragment.slice(0, 1_000))?.[1]
    for (const path of named ? [named] : ['.env', 'prisma/.env', '.env.local']) {
      const { entries } = parseEnvFile(await this.file(path))
      for (const wanted of names.split(' ')) {
        const value = entries.findLast(({ name, isCommentedOut }) => name === wanted && !isCommentedOut)?.readings[0]
        if (value) return value
      }
    }
    return undefined
  }

  /** Empty when it is missing or out of sight. */
  async file(path: string): Promise<string> {
    const { files, inspection } = this.surroundings
    const text = inspection ? await files.read(path.replace(/^~(?=\/)/, () => inspection.places.home ?? '~')) : ''
    return isKnown(text) ? text : ''
  }

  /** The value on the file's first `key = value`, `key: value` or `"key": "value"` line. */
  async entry(path: string, key: string): Promise<string | undefined> {
    const line = new RegExp(`(?:^|[{,] ?|^[ \\t]{1,8}(?="))"?${key}"?[ \\t]*[:=][ \\t]*["']?([^\\s"',]+)`, 'm')
    return line.exec(await this.file(path))?.[1]
  }
}

/** As in `profile prod, region eu-west-1`, leaving out what is not known. */
export function labelled(values: Readonly<Record<string, string | undefined>>): string {
  return Object.entries(values)
    .flatMap(([label, value]) => (value ? [`${label} ${value}`] : []))
    .join(', ')
}
