// One JSON settings file of an agent's, changed in memory and then written in one step.

import fs from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { writeFileSync } from 'atomically'
import { type ParseError, parse, printParseErrorCode, stripComments } from 'jsonc-parser/lib/esm/main.js'
import { type Fields, fieldsOf } from '../core/tools.ts'
import { isObject } from '../hook/event.ts'
import { drop, type JsonPath, put, sourceAt, withoutBom, withSource } from './json-text.ts'

/** The text of each object or array that was there but empty, by its path as JSON. `[]` stands for the whole file. */
export type Blanks = Readonly<Record<string, string>>

/** Undefined when there is no such file. */
export function readText(path: string): string | undefined {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return undefined
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    const cause = { ERR_ENCODING_INVALID_ENCODED_DATA: 'is not saved as UTF-8', ENOENT: 'is a link to nothing' }[
      code ?? ''
    ]
    throw new Error(`${path} ${cause ?? `cannot be read (${code})`}`)
  }
}

export class TextFile {
  readonly original: string | undefined
  /** Undefined removes the file. */
  text: string | undefined

  constructor(readonly path: string) {
    this.original = readText(path)
    this.text = this.original
  }

  get isChanged(): boolean {
    return this.text !== this.original
  }

  /** Replacing a file needs only its folder to be writable, which would overrule a user who made it read-only. */
  checkWritable(): void {
    try {
      if (this.isChanged && this.original !== undefined) fs.accessSync(this.path, fs.constants.W_OK)
    } catch {
      throw new Error(`${this.path} is read-only`)
    }
  }

  save(): void {
    if (!this.isChanged) return
    if (readText(this.path) !== this.original) throw new Error(`${this.path} was changed meanwhile; run this again`)
    if (this.text === undefined && !fs.lstatSync(this.path).isSymbolicLink()) fs.rmSync(this.path)
    else writeFileSync(this.path, this.text ?? '{}\n')
  }
}

export class SettingsFile extends TextFile {
  constructor(path: string) {
    super(path)
    const errors: ParseError[] = []
    const text = withoutBom(this.text ?? '')
    const value: unknown = parse(text, errors, { allowEmptyContent: true })
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&')
      const line = text.slice(0, errors[0].offset).split('\n').length
      throw new Error(`${path} is not valid JSON (line ${line}: ${cause.toLowerCase()})`)
    }
    if (value !== undefined && !isObject(value)) throw new Error(`${path} does not hold a JSON object`)
  }

  get values(): Fields {
    return fieldsOf(parse(withoutBom(this.text ?? '')))
  }

  get hasComments(): boolean {
    return this.text !== undefined && stripComments(this.text) !== this.text
  }

  get(path: JsonPath): unknown {
    return path.reduce<unknown>((value, key) => fieldsOf(value)[key], this.values)
  }

  put(path: JsonPath, value: unknown): void {
    for (const [depth, key] of path.entries()) {
      const parent = this.get(path.slice(0, depth))
      const isList = typeof key === 'number'
      if (parent !== undefined && !(isList ? Array.isArray(parent) : isObject(parent)))
        throw new Error(`${this.path}: ${path.slice(0, depth).join('.')} is not ${isList ? 'a list' : 'an object'}`)
    }
    if (!isDeepStrictEqual(this.get(path), JSON.parse(JSON.stringify(value))))
      this.text = put(this.text ?? '', path, value)
  }

  /** Also removes the parents that it leaves empty, unless they were there before. */
  drop(path: JsonPath, blanks: Blanks): void {
    if (this.get(path) === undefined) return
    this.text = drop(this.text ?? '', path)
    const parent = path.slice(0, -1)
    if (!isBlank(this.text, parent)) return
    const before = blanks[JSON.stringify(parent)]
    if (parent.length === 0) this.text = commentsAround(this.text) === commentsAround(before) ? before : this.text
    else if (before === undefined) this.drop(parent, blanks)
    else this.text = withSource(this.text, parent, before)
  }

  /** Down to the list of an event's hooks, which is as deep as Jackline adds. */
  blanks(): Blanks {
    const { text, values } = this
    if (text === undefined) return {}
    if (Object.keys(values).length === 0) return { '[]': text }
    const paths = Object.entries(values).flatMap(([key, value]) => [
      [key],
      ...(isObject(value) ? Object.keys(value).map((inner) => [key, inner]) : []),
    ])
    return Object.fromEntries(
      paths.filter((path) => isBlank(text, path)).map((path) => [JSON.stringify(path), sourceAt(text, path) ?? '']),
    )
  }
}

/** With a comment in it, it is not. */
function isBlank(text: string, path: JsonPath): boolean {
  return /^[[{]\s*[\]}]$/.test(sourceAt(text, path) ?? '')
}

function commentsAround(text = ''): string {
  return withSource(text, [], '').trim()
}
