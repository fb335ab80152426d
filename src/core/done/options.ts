import type { Option } from '../policy/options.ts'

export const DONE_OPTIONS = {} as const satisfies Record<string, Option>
