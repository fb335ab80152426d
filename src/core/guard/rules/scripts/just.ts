// Justfiles, as far as their values are written out.

import { Options } from '../../../shell/options.ts'
import { ANY } from '../../../shell/unknown.ts'
import { NOTHING, type Reader } from '../rule.ts'
import { nearestManifest } from './nearest.ts'
import { type Passage, runPassages } from './run.ts'

const RECIPE =
  /^@?([A-Za-z_][\w-]*)((?: +[+*$]?[\w-]+(?:=(?:"[^"\n]*"|'[^'\n]*'|[^\s:]+))?)*) *:(?!=)([^\n#]*).*\n((?:(?:[ \t].*)?\n)*)/gm

export const just: Reader = {
  programs: ['just'],

  async read(call, surroundings) {
    const options = new Options(call.args, { valued: '-f -d --justfile --working-directory', stopsAtOperand: true })
    if (options.has('-n -l -s --dry-run --list --show --summary --dump --evaluate --fmt --version')) return NOTHING
    const file = options.value('-f --justfile')
    const manifest = await nearestManifest(
      file ? [file] : ['justfile', 'Justfile', '.justfile'],
      '.',
      !file,
      call,
      surroundings,
    )
    if (!manifest) return NOTHING
    const text = `${manifest.text}\n`
    const recipes = new Map([...text.matchAll(RECIPE)].map(([, name = '', ...parts]) => [name, parts]))
    const variables = new Map(
      [...text.matchAll(/^(?:export +)?([\w-]+) *:= *(.*)/gm)].map(([, name = '', value]) => [name, literalIn(value)]),
    )
    const words = options.operands.filter((word, at, all) => {
      const [, name, value = ''] = all.slice(0, at).every((one) => one.includes('='))
        ? (/^([\w-]+)=(.*)/s.exec(word) ?? [])
        : []
      if (name) variables.set(name, value)
      return !name
    })

    const done = new Set<string>()
    const passagesOf = (asked: string, given: string[]): Passage[] => {
      const name = new RegExp(`^alias +${asked.replace(/[^\w-]/g, '')} *:= *([\\w-]+)`, 'm').exec(text)?.[1] ?? asked
      const [parameters = '', needs = '', body = ''] = (!done.has(name) && recipes.get(name)) || []
      done.add(name)
      const values = new Map(variables)
      for (const [, sign, parameter = '', fallback] of parameters.matchAll(
        /([+*$]?)([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g,
      )) {
        values.set(
          parameter,
          given.splice(0, /[+*]/.test(sign ?? '') ? given.length : 1).join(' ') ||
            (sign === '*' ? '' : literalIn(fallback)),
        )
      }
      const filled = body
        .replace(/\{\{(.*?)\}\}/g, (_, expression) => values.get(expression.trim()) ?? ANY)
        .replace(/\\\n/g, ' ')
      const lines = filled.split('\n').flatMap((line) => line.trim().replace(/^[@-]+/, '') || [])
      const own = !lines[0]?.startsWith('#!') ? lines : /sh\b/.test(lines[0]) ? [lines.join('\n')] : []
      const before = (needs.replace(/\([^()]*\)/g, '').match(/[\w-]+/g) ?? []).flatMap((need) => passagesOf(need, []))
      return [...before, ...own.map((line) => ({ text: line }))]
    }
    const queue = words.length > 0 ? [...words] : [...recipes.keys()].slice(0, 1)
    const name = `the recipe ${queue[0]} of the justfile`
    const passages: Passage[] = []
    while (queue.length > 0) passages.push(...passagesOf(queue.shift() as string, queue))
    return runPassages(
      passages,
      { path: manifest.path, name, cwd: options.value('-d --working-directory') ?? manifest.folder },
      call,
      surroundings,
    )
  },
}

function literalIn(expression = ''): string {
  return /^(["'])([^"'\\]*)\1\s*(?:#.*)?$/.exec(expression)?.[2] ?? ANY
}
