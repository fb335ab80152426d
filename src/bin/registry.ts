/** Each module's exports, by the key that the build gave it. */
export type Modules = Readonly<Record<string, unknown>>
export type Makers = Readonly<Record<string, () => unknown>>
export type Pack = (modules: Modules, require: (name: string) => unknown, __dirname: string) => Makers

/** Sets a module up when it is first asked for. After that it is a plain property, which costs nothing to read. */
export function registry(makersOf: (key: string) => Makers): Modules {
  const make = (_: object, key: string, modules: object): unknown => {
    const value = makersOf(key)[key]?.()
    Object.defineProperty(modules, key, { value })
    return value
  }
  return Object.create(new Proxy({}, { get: make }))
}
