interface Given {
  readonly name: string
  readonly value: string | undefined
}

export interface OptionSyntax {
  /** The options that take a value, separated by spaces: `-t --target-directory`. */
  valued?: string
  /** The letters whose value is optional, and so only ever attached: `-i` in `sed -i.bak`. */
  attached?: string
  /** Wrappers stop reading options at the program that they run. */
  stopsAtOperand?: boolean
}

/** A program's arguments, read as getopt reads them: bundled letters, attached values, shortened long names. */
export class Options {
  readonly operands: string[] = []
  /** How many operands came before `--`. Undefined without one. */
  readonly operandsBeforeDashes: number | undefined
  private readonly given: Given[] = []

  constructor(args: readonly string[], { valued = '', attached = '', stopsAtOperand = false }: OptionSyntax = {}) {
    const takesValue = (name: string): boolean => ` ${valued} `.includes(` ${name} `)
    let at = 0
    while (at < args.length) {
      const arg = args[at] as string
      const isOption = arg.length > 1 && arg[0] === '-'
      if (!isOption && stopsAtOperand) break
      at++
      if (arg === '--') {
        this.operandsBeforeDashes = this.operands.length
        break
      }
      if (!isOption) this.operands.push(arg)
      else if (arg[1] === '-') {
        const equals = arg.indexOf('=')
        if (equals > 0) this.given.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) })
        else this.given.push({ name: arg, value: takesValue(arg) ? args[at++] : undefined })
      } else {
        for (let letter = 1; letter < arg.length; letter++) {
          const name = `-${arg[letter]}`
          const rest = arg.slice(letter + 1)
          const isValued = takesValue(name) || (rest !== '' && attached.includes(name))
          this.given.push({ name, value: isValued ? rest || args[at++] : undefined })
          if (isValued) break
        }
      }
    }
    for (; at < args.length; at++) this.operands.push(args[at] as string)
  }

  /** Whether one of the space-separated spellings was given, and not taken back by a later `--no-…`. */
  has(spellings: string): boolean {
    if (this.given.length === 0) return false
    const names = spellings.split(' ')
    const opposites = names.filter((name) => name[1] === '-').map((name) => `--no-${name.slice(2)}`)
    const last = this.given.findLast(({ name }) => opposites.includes(name) || spells(name, names))
    return last !== undefined && spells(last.name, names)
  }

  values(spellings: string): string[] {
    const names = spellings.split(' ')
    return this.given.flatMap(({ name, value }) => (value !== undefined && spells(name, names) ? [value] : []))
  }

  value(spellings: string): string | undefined {
    return this.values(spellings).at(-1)
  }

  /** Which of these options came last, for those that override each other. */
  last(spellings: string): string | undefined {
    const names = spellings.split(' ')
    return this.given.findLast(({ name }) => names.includes(name))?.name
  }

  count(spellings: string): number {
    const names = spellings.split(' ')
    return this.given.filter(({ name }) => spells(name, names)).length
  }

  hasOnly(spellings: string): boolean {
    const names = spellings.split(' ')
    return this.given.every(({ name }) => names.includes(name))
  }
}

function spells(given: string, names: readonly string[]): boolean {
  // `--force` is an option of its own, not a short `--force-with-lease`.
  const shortens = (name: string): boolean => given.length > 2 && name.startsWith(given) && name[given.length] !== '-'
  return names.some((name) => name === given || shortens(name))
}
