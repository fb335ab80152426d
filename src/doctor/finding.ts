export type Finding =
  | { readonly status: 'ok' | 'note'; readonly what: string }
  | { readonly status: 'off'; readonly what: string; readonly fix: string }

export interface Section {
  readonly title: string
  readonly findings: readonly Finding[]
  /** What no guard sees, even when all is well. */
  readonly notCovered: readonly string[]
}

export function ok(what: string): Finding {
  return { status: 'ok', what }
}

export function note(what: string): Finding {
  return { status: 'note', what }
}

export function off(what: string, fix: string): Finding {
  return { status: 'off', what, fix }
}

export function isOff({ status }: Finding): boolean {
  return status === 'off'
}
