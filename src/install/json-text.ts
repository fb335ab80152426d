// Edits JSON as text. What is added can be taken out again to the byte, and no other byte moves.
// The parser's own `modify` reformats the lines around a change, and drops the comments beside a removed member.

import { createScanner, type Node, parseTree } from 'jsonc-parser/lib/esm/main.js'

export type JsonPath = readonly (string | number)[]

/** As the last step of a path, the place after an array's items. */
export const END = -1

/** A byte order mark becomes a blank, so that offsets stay true. */
export function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, ' ')
}

export function sourceAt(text: string, path: JsonPath): string | undefined {
  const node = nodeAt(text, path)
  return node && text.slice(node.offset, endOf(node))
}

export function withSource(text: string, path: JsonPath, source: string): string {
  const node = nodeAt(text, path)
  return node ? spliced(text, node.offset, endOf(node), source) : text
}

/** Replaces or adds the value, with any parents that are missing. */
export function put(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path)
  if (node) return withSource(text, path, spelled(value, text, indentAt(text, node.offset)))
  const [parentPath, key] = [path.slice(0, -1), path.at(-1)]
  if (key === undefined)
    return `${text}${text.trim() === '' ? '' : lineEndOf(text)}${spelled(value, text, '')}${lineEndOf(text)}`
  const parent = nodeAt(text, parentPath)
  if (!parent) return put(text, parentPath, typeof key === 'string' ? { [key]: value } : [value])

  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''
  const last = parent.children?.at(-1)
  const source = text.slice(parent.offset, endOf(parent) - 1)
  const at = parent.offset + source.trimEnd().length
  const closesOnOwnLine = text.slice(at, endOf(parent)).includes('\n')
  if (last && !closesOnOwnLine) return spliced(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`)
  const outer = indentAt(text, parent.offset)
  const indent = last ? indentAt(text, last.offset) : outer + indentUnitOf(text)
  const closing = closesOnOwnLine ? '' : lineEndOf(text) + outer
  const added = spliced(text, at, at, lineEndOf(text) + indent + label + spelled(value, text, indent) + closing)
  return last ? spliced(added, endOf(last), endOf(last), ',') : added
}

/** Removes a member with its comma and the blanks before it. Comments around it stay. */
export function drop(text: string, path: JsonPath): string {
  const node = nodeAt(text, path)
  const member = node?.parent?.type === 'property' ? node.parent : node
  const siblings = member?.parent?.children
  if (!member || !siblings) return text
  const previous = siblings[siblings.indexOf(member) - 1]
  const isLast = siblings.at(-1) === member
  const before = text.slice(0, member.offset).trimEnd().length
  // What follows on the member's line must not slide into a comment on the line above.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(endOf(member)))
  const start = endsLine || !text.slice(before, member.offset).includes('\n') ? before : member.offset
  if (!isLast) return spliced(withoutCommaAfter(text, member), start, endOf(member), '')
  const rest = spliced(text, start, endOf(member), '')
  return previous ? withoutCommaAfter(rest, previous) : rest
}

function withoutCommaAfter(text: string, member: Node): string {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(member))
  scanner.scan()
  return spliced(text, scanner.getTokenOffset(), scanner.getTokenOffset() + 1, '')
}

/** Of two members with one name the last counts, as it does for the agents. */
function nodeAt(text: string, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, key) =>
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1],
    parseTree(withoutBom(text)),
  )
}

function spelled(value: unknown, text: string, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll('\n', lineEndOf(text) + indent)
}

function indentUnitOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

function endOf({ offset, length }: Node): number {
  return offset + length
}

function spliced(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to)
}
