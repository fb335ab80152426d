export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** For a failure that must not disturb anything. */
export function ignore(): undefined {
  return undefined
}
