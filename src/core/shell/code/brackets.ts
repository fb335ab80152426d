// Finds the edges of expressions in code whose strings have been set aside.

const LONGEST_EXPRESSION = 4_000

/** The items of the list that starts here and ends at its bracket, or with its statement. */
export function listAt(code: string, from: number): string[] {
  const text = code.slice(from, from + LONGEST_EXPRESSION)
  const isBracketed = /^\s*\(/.test(text)
  const list = text.slice(0, endOf(text, isBracketed ? undefined : /[;\n]| (?:or|and|if|unless|do|for) /)).trim()
  return splitOutside(isBracketed ? list.slice(1, -1) : list, ',')
}

export function expressionAt(code: string, from: number): string {
  const text = code.slice(from, from + LONGEST_EXPRESSION)
  return text.slice(0, endOf(text, /[;\n,:{]| (?:if|do|for) /)).trim()
}

/** Where an expression ends: at a bracket that it did not open, at `stop`, or else with its own first bracket. */
function endOf(text: string, stop: RegExp | undefined): number {
  let depth = 0
  for (const { 0: found, index } of text.matchAll(new RegExp(`${stop ? `${stop.source}|` : ''}[()[\\]{}]`, 'g'))) {
    if (depth === 0 && stop?.test(found) && index > 0) return index
    if ('([{'.includes(found)) depth++
    else if (')]}'.includes(found) && --depth <= (stop ? -1 : 0)) return stop ? index : index + 1
  }
  return text.length
}

export function splitOutside(text: string, sign: string): string[] {
  const parts: string[] = []
  let [depth, from] = [0, 0]
  for (let at = 0; at < text.length; at++) {
    const letter = text[at] as string
    depth += Number('([{'.includes(letter)) - Number(')]}'.includes(letter))
    if (letter !== sign || depth !== 0) continue
    parts.push(text.slice(from, at))
    from = at + 1
  }
  return [...parts, text.slice(from)].filter((part) => part.trim() !== '')
}

/** `a(b).c(d)` is a call of `a(b).c` with `d`. A bare list has no callee. */
export function lastCallOf(expression: string): { callee: string; list: string | undefined } {
  const start = /[)\]]$/.test(expression) ? openingOf(expression, expression.length - 1) : -1
  return {
    callee: expression.slice(0, Math.max(0, start)).trim(),
    list: start < 0 ? undefined : expression.slice(start + 1, -1),
  }
}

/** The bracket that the one at `end` closes. */
function openingOf(text: string, end: number): number {
  for (let [at, depth] = [end, 0]; at >= 0; at--) {
    depth += Number(')]'.includes(text[at] as string)) - Number('(['.includes(text[at] as string))
    if (depth === 0) return at
  }
  return -1
}

/** The expression whose method is called at the dot that `text` ends before. */
export function receiverIn(text: string): string {
  let at = text.length
  while (at > 0 && /[\w.$§)\]]/.test(text[at - 1] as string)) {
    at = /[)\]]/.test(text[at - 1] as string) ? Math.max(0, openingOf(text, at - 1)) : at - 1
  }
  return text.slice(at)
}
