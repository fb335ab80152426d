import { CannotTell, LIMITS, pastLimit } from '../../../limits.ts'
import type { Block, Statement } from '../syntax.ts'

/** The rules that strings and expressions refer back to. */
export interface Grammar {
  statement(scanner: Scanner): Statement
  /** Reads up to and past the closing character. */
  statements(scanner: Scanner, closer: string): Statement[]
  block(scanner: Scanner): Block
}

const BLANK = /[^\S\r\n]+|`\r?\n|<#[\s\S]*?#>|#[^\r\n]*/y

/** A position in the text. PowerShell has no fixed tokens: what a character means depends on what is expected. */
export class Scanner {
  at = 0
  /** Characters inside strings, which are cheap to read. */
  quoted = 0
  private depth = 0

  constructor(
    readonly source: string,
    readonly grammar: Grammar,
  ) {}

  /** Empty at the end. */
  get next(): string {
    return this.source[this.at] ?? ''
  }

  /** Patterns must be sticky. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    return pattern.test(this.source)
  }

  take(pattern: RegExp): string | undefined {
    const start = this.at
    if (!this.sees(pattern)) return undefined
    this.at = pattern.lastIndex
    return this.source.slice(start, this.at)
  }

  accept(text: string): boolean {
    const isThere = this.source.startsWith(text, this.at)
    if (isThere) this.at += text.length
    return isThere
  }

  expect(text: string): void {
    if (!this.skipLines().accept(text)) throw this.error(`missing '${text}'`)
  }

  /** Looks past line ends, and stays where it is if the pattern is not there. */
  takeAhead(pattern: RegExp): string | undefined {
    const start = this.at
    const found = this.skipLines().take(pattern)
    if (found === undefined) this.at = start
    return found
  }

  skipBlanks(): this {
    while (this.take(BLANK));
    if (this.at - this.quoted > LIMITS.syntaxCharacters)
      throw pastLimit('characters of shell syntax', LIMITS.syntaxCharacters)
    return this
  }

  skipLines(): this {
    while (this.skipBlanks().take(/[\r\n]+/y));
    return this
  }

  nested<T>(read: () => T): T {
    if (++this.depth > LIMITS.nesting) throw pastLimit('levels of nesting', LIMITS.nesting)
    const result = read()
    this.depth--
    return result
  }

  unexpected(): CannotTell {
    return this.error(this.next === '' ? 'unexpected end' : `unexpected '${this.next}'`)
  }

  error(message: string): CannotTell {
    const line = this.source.slice(0, this.at).split('\n').length
    return new CannotTell(`it has a syntax error on line ${line} (${message})`)
  }
}
