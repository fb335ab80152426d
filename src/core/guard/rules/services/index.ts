import type { Reader } from '../rule.ts'

export const SERVICE_READERS: readonly Reader[] = []
