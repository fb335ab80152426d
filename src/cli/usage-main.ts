// `jackline usage` has a bundle of its own, since loading the whole CLI takes as long as a repeat run.

import { runApplication } from './application.ts'
import { usage } from './usage.ts'

runApplication({ usage })
