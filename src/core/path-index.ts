import { ancestorsOf, parentOf } from './paths.ts'

/** Values filed by path, found without scanning those in other folders. */
export class PathIndex<T> {
  private readonly values = new Map<string, T[]>()
  private readonly children = new Map<string, Set<string>>()

  static of(paths: Iterable<string>): PathIndex<true> {
    const index = new PathIndex<true>()
    for (const path of new Set(paths)) index.add(path, true)
    return index
  }

  add(path: string, value: T): void {
    const existing = this.values.get(path)
    if (existing) {
      existing.push(value)
      return
    }
    this.values.set(path, [value])
    for (let at = path, up = parentOf(at); up !== at; at = up, up = parentOf(at)) {
      const siblings = this.children.get(up)
      if (siblings) {
        siblings.add(at)
        return
      }
      this.children.set(up, new Set([at]))
    }
  }

  at(path: string): readonly T[] {
    return this.values.get(path) ?? []
  }

  /** Filed at the path or at a folder that contains it, nearest first. */
  above(path: string): T[] {
    return this.values.size === 0 ? [] : ancestorsOf(path).flatMap((ancestor) => this.at(ancestor))
  }

  /** Filed at the path or anywhere inside it. */
  under(path: string): T[] {
    const found: T[] = []
    const pending = [path]
    for (const next of pending) {
      for (const value of this.at(next)) found.push(value)
      for (const inner of this.childrenOf(next)) pending.push(inner)
    }
    return found
  }

  overlaps(path: string): boolean {
    return this.children.has(path) || ancestorsOf(path).some((ancestor) => this.values.has(ancestor))
  }

  /** The paths directly inside a folder that have something filed at or under them. */
  childrenOf(folder: string): Iterable<string> {
    return this.children.get(folder) ?? []
  }
}
