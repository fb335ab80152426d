/** A list that grows at its end and shares its start, so that the branches of a script can split and meet cheaply. */
export type Chain<T> = Link<T> | undefined

export interface Link<T> {
  readonly value: T
  readonly previous: Chain<T>
  readonly length: number
}

export function extend<T>(chain: Chain<T>, value: T): Link<T> {
  return { value, previous: chain, length: (chain?.length ?? 0) + 1 }
}

export function commonStart<T>(left: Chain<T>, right: Chain<T>): Chain<T> {
  let [a, b] = [left, right]
  while (a && b && a !== b) {
    if (a.length >= b.length) a = a.previous
    else b = b.previous
  }
  return a && b
}

export function includes<T>(chain: Chain<T>, link: Link<T>): boolean {
  let at = chain
  while (at && at.length > link.length) at = at.previous
  return at === link
}

/** The values added after `start`, oldest first. */
export function valuesSince<T>(chain: Chain<T>, start: Chain<T>): T[] {
  const values: T[] = []
  for (let at = chain; at && at !== start; at = at.previous) values.push(at.value)
  return values.reverse()
}
