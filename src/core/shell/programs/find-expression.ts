import { plainMatcherOf } from '../pattern.ts'
import { isKnown } from '../unknown.ts'
import { negate, type Status, statusOf } from '../world.ts'
import { LONGEST_MATCHED, regexOf } from './regex.ts'
import type { Visit } from './walk.ts'

export interface Action {
  readonly name: string
  /** The command of `-exec`, or the format of `-printf`. */
  readonly words: readonly string[]
  /** `-exec … +` runs once for all the files. */
  readonly isBatched: boolean
  readonly paths: string[]
  /** False once a file reached it through a test that could not be decided. */
  isExact: boolean
}

/** Decides one file, and adds it to each action it reaches. `isSure` is false behind an undecided test. */
type Test = (found: Visit & { readonly isEmptyFolder?: boolean }, isSure: boolean) => Status

const TAKES_ONE =
  /^-(?:[acm](?:min|time)|[ac]?newer\w*|perm|user|group|[ug]id|links|inum|samefile|size|fstype|i?lname|x?type|i?name|i?path|i?wholename|i?regex|regextype|used|m(?:in|ax)depth|f?printf|fprint0?|fls)$/
const TYPES: Record<string, string> = { file: 'f', folder: 'd', link: 'l' }
const FOLDER_BYTES = 4096
const SIZE_UNITS: Record<string, number> = { c: 1, w: 2, '': 512, b: 512, k: 1024, M: 1024 ** 2, G: 1024 ** 3 }

export class FindExpression {
  readonly actions: Action[] = []
  readonly pruned = new Set<string>()
  /** The patterns of `-name`, when every file acted on must match one. */
  names: string[] | undefined = []
  minDepth = 0
  maxDepth = Number.POSITIVE_INFINITY
  readonly test: Test
  private at = 0

  constructor(
    private readonly words: readonly string[],
    /** When each file that `-newer` names was changed. */
    private readonly referencesMs: ReadonlyMap<string, number | undefined>,
    private readonly nowMs: number,
  ) {
    const given = this.alternatives()
    const print = this.actions.length === 0 ? this.action('-print', []) : undefined
    this.test = print ? sequence([given, print], 'failed') : given
    if (words.some((word) => /^(?:!|-not|-o|-or|,)$/.test(word))) this.names = undefined
  }

  private alternatives(): Test {
    const tests = [this.conjunction()]
    while (/^(?:-o|-or|,)$/.test(this.words[this.at] ?? '')) {
      const isList = this.words[this.at++] === ','
      // After a comma the rest runs whatever came before.
      if (isList) tests.push(sequence([tests.pop() as Test, () => 'failed'], 'failed'))
      tests.push(this.conjunction())
    }
    return sequence(tests, 'ok')
  }

  private conjunction(): Test {
    const tests: Test[] = []
    while (this.at < this.words.length && !/^(?:-o|-or|,|\))$/.test(this.words[this.at] as string))
      tests.push(this.term())
    return sequence(tests, 'failed')
  }

  private term(): Test {
    const word = this.words[this.at++] ?? ''
    if (word === '!' || word === '-not') {
      const inner = this.term()
      return (found, isSure) => negate(inner(found, isSure))
    }
    if (word === '(') {
      const inner = this.alternatives()
      this.at++
      return inner
    }
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const start = this.at
      const isEnd = (): boolean =>
        this.words[this.at] === ';' || (this.words[this.at] === '+' && this.words[this.at - 1] === '{}')
      while (this.at < this.words.length && !isEnd()) this.at++
      return this.action(word, this.words.slice(start, this.at), this.words[this.at++] === '+')
    }
    const value = TAKES_ONE.test(word) ? (this.words[this.at++] ?? '') : ''
    if (/^-(?:delete|print0?|printf|ls)$/.test(word)) return this.action(word, [value])
    return isKnown(value) ? this.primary(word, value) : () => 'either'
  }

  private action(name: string, words: readonly string[], isBatched = false): Test {
    const action: Action = { name, words, isBatched, paths: [], isExact: true }
    this.actions.push(action)
    return ({ path }, isSure) => {
      action.paths.push(path)
      action.isExact &&= isSure
      return /^-(?:exec|ok)/.test(name) && !isBatched ? 'either' : 'ok'
    }
  }

  private primary(word: string, value: string): Test {
    if (/^-i?(?:name|path|wholename)$/.test(word)) {
      const matches = plainMatcherOf(value, word[1] === 'i')
      const isName = /^-i?name$/.test(word)
      if (isName && this.actions.length === 0) this.names?.push(value)
      return ({ name, path }) => statusOf(matches(isName ? name : path))
    }
    switch (word) {
      case '-regex':
      case '-iregex': {
        const isExtended = this.words.some((other) => /^-E$|^posix-(?:e|awk)|^egrep$/.test(other))
        const source = isExtended
          ? value
          : value.replace(/\\.|[+?]/g, (token) => (token.length === 1 ? `\\${token}` : token))
        const regex = regexOf(source, isExtended)
        const whole = regex && new RegExp(`^(?:${regex.source})$`, word === '-iregex' ? 'i' : '')
        return ({ path }) => (whole && path.length <= LONGEST_MATCHED ? statusOf(whole.test(path)) : 'either')
      }
      case '-type':
        return ({ seen }) => statusOf(value.includes(TYPES[seen.kind] ?? '?'))
      case '-empty':
        return ({ seen, isEmptyFolder = false }) => {
          if (seen.kind === 'folder') return statusOf(isEmptyFolder)
          return seen.madeBy === 'create' ? 'either' : statusOf(seen.kind === 'file' && seen.size === 0)
        }
      case '-size': {
        const unit = SIZE_UNITS[value.replace(/^[-+]?\d+/, '')] ?? Number.NaN
        return ({ seen }) => compare(Math.ceil((seen.kind === 'folder' ? FOLDER_BYTES : seen.size) / unit), value)
      }
      case '-mtime':
      case '-mmin': {
        const unitMs = word === '-mmin' ? 60_000 : 86_400_000
        return ({ seen }) =>
          seen.modifiedMs ? compare(Math.floor((this.nowMs - seen.modifiedMs) / unitMs), value) : 'either'
      }
      case '-newer':
        return ({ seen }) => {
          const otherMs = this.referencesMs.get(value)
          return seen.modifiedMs && otherMs ? statusOf(seen.modifiedMs > otherMs) : 'either'
        }
      case '-prune':
        return ({ path }, isSure) => {
          if (isSure) this.pruned.add(path)
          return 'ok'
        }
      case '-mindepth':
        this.minDepth = Number(value)
        return () => 'ok'
      case '-maxdepth':
        this.maxDepth = Number(value)
        return () => 'ok'
      case '-false':
        return () => 'failed'
      default:
        return () => (/^-(?:a|and|true|d|depth|xdev|mount|follow|regextype|daystart)$/.test(word) ? 'ok' : 'either')
    }
  }
}

/** Runs tests in order until one gives `stopsAt`. */
function sequence(tests: readonly Test[], stopsAt: 'ok' | 'failed'): Test {
  return (found, isSure) => {
    let isDecided = true
    for (const test of tests) {
      const status = test(found, isSure && isDecided)
      if (status === stopsAt) return status
      if (status === 'either') isDecided = false
    }
    return isDecided ? negate(stopsAt) : 'either'
  }
}

function compare(actual: number, wanted: string): Status {
  const number = Math.abs(Number.parseInt(wanted, 10))
  if (Number.isNaN(actual + number) || /\d[smhdw]$/.test(wanted)) return 'either'
  return statusOf(wanted[0] === '+' ? actual > number : wanted[0] === '-' ? actual < number : actual === number)
}
