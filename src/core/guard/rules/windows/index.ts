import type { Reader } from '../rule.ts'

export const WINDOWS_READERS: readonly Reader[] = []
