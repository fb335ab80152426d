import type { Option } from '../policy/options.ts'

export const PLAN_OPTIONS = {} as const satisfies Record<string, Option>
