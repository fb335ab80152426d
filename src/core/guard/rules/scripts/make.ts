// Plain Makefiles. Functions, includes and what a conditional sets are unknown.

import { Options } from '../../../shell/options.ts'
import { ANY } from '../../../shell/unknown.ts'
import { NOTHING, type Reader } from '../rule.ts'
import { nearestManifest } from './nearest.ts'
import { runPassages } from './run.ts'

interface Target {
  readonly needs: string[]
  readonly recipe: string[]
}

const MOST_EXPANSIONS = 5_000
const ASSIGNMENT = /^(?:export\s+|override\s+)?([\w.-]+)\s*([:?+!]*)=\s*(.*)/

export const make: Reader = {
  programs: ['make', 'gmake'],

  async read(call, surroundings) {
    const options = new Options(call.args, { valued: '-C -f -I -o -W --directory --file --makefile' })
    if (options.has('-n -q -t -v --dry-run --just-print --question --version')) return NOTHING
    const file = options.value('-f --file --makefile')
    const names = file ? [file] : ['GNUmakefile', 'makefile', 'Makefile']
    const manifest = await nearestManifest(names, options.value('-C --directory') ?? '.', false, call, surroundings)
    if (!manifest) return NOTHING
    const settings = options.operands.flatMap((word) =>
      word.includes('=') ? [word.split(/=(.*)/s, 2) as [string, string]] : [],
    )
    const makefile = new Makefile(manifest.text, new Map([['CURDIR', manifest.folder], ...settings]), call.exported)
    const named = options.operands.filter((word) => !/=|^\d+$/.test(word))
    const goals = named.length > 0 ? named : [makefile.defaultGoal]
    const lines = makefile.linesFor(goals)
    const passages = (makefile.isOneShell ? [lines.join('\n')] : lines).map((text) => ({ text }))
    return runPassages(
      passages,
      { path: manifest.path, name: `the recipe ${goals.join(', ')} of the Makefile`, cwd: manifest.folder },
      call,
      surroundings,
    )
  },
}

class Makefile {
  private readonly variables = new Map([
    ['RM', 'rm -f'],
    ['MAKE', 'make'],
  ])
  private readonly targets = new Map<string, Target>()
  private expansions = 0

  constructor(
    text: string,
    private readonly overrides: ReadonlyMap<string, string>,
    exported: ReadonlyMap<string, string>,
  ) {
    for (const [name, value] of exported) this.variables.set(name, value)
    let current: Target[] = []
    let conditions = 0
    for (const line of text
      .replace(/^define .*?^endef/gms, '')
      .replace(/\\\n[ \t]*/g, ' ')
      .split('\n')) {
      const plain = line.replace(/#.*/, '').trim()
      const [, name, kind = '', value = ''] = ASSIGNMENT.exec(plain) ?? []
      const [, heads, needs = '', inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(plain) ?? []
      if (line[0] === '\t') for (const { recipe } of conditions === 0 ? current : []) recipe.push(line.slice(1))
      else if (/^ifn?(?:eq|def)\b/.test(plain)) conditions++
      else if (plain === 'endif') conditions--
      else if (name) this.assign(name, kind, conditions > 0 || kind === '!' ? ANY : value)
      else if (heads) {
        current = this.wordsOf(heads).map((head) => {
          const target = this.targets.get(head) ?? { needs: [], recipe: [] }
          target.needs.push(...this.wordsOf(needs))
          if (inline) target.recipe.push(inline)
          this.targets.set(head, target)
          return target
        })
      }
    }
  }

  get defaultGoal(): string {
    return this.variables.get('.DEFAULT_GOAL') ?? [...this.targets.keys()].find((name) => !/^\.|%/.test(name)) ?? ''
  }

  get isOneShell(): boolean {
    return this.targets.has('.ONESHELL')
  }

  /** Those of what the goals need come first. */
  linesFor(goals: readonly string[], done = new Set<string>()): string[] {
    return goals.flatMap((goal) => {
      const target = done.has(goal) ? undefined : this.targets.get(goal)
      done.add(goal)
      const own = target?.recipe.map((line) => this.expanded(line, goal).replace(/^[\s@+-]+/, '')) ?? []
      return [...this.linesFor(target?.needs ?? [], done), ...own]
    })
  }

  private assign(name: string, kind: string, value: string): void {
    const before = this.variables.get(name)
    if (kind === '?' && before !== undefined) return
    this.variables.set(
      name,
      kind === '+'
        ? `${before ?? ''} ${value}`
        : kind.includes(':')
          ? this.expanded(value).replaceAll('$', '$$$$')
          : value,
    )
  }

  private wordsOf(text: string): string[] {
    return this.expanded(text).match(/[^\s|]+/g) ?? []
  }

  private expanded(text: string, goal = ANY): string {
    return text.slice(0, 10_000).replace(/\$(?:\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|.)/g, (reference) => {
      const name = reference.replace(/^\$[({]?|[)}]$/g, '')
      if (name === '$' || name === '@') return name === '$' ? '$' : goal
      const value =
        ++this.expansions > MOST_EXPANSIONS ? undefined : (this.overrides.get(name) ?? this.variables.get(name))
      return value === undefined || value.includes(reference) ? ANY : this.expanded(value, goal)
    })
  }
}
