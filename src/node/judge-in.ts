import { type Judgement, judge } from '../core/guard/judge.ts'
import type { Language } from '../core/shell/languages.ts'
import { nodeHost, PLATFORM } from './node-host.ts'

/** Judges a command in a folder that is also taken as the project. */
export function judgeIn(
  cwd: string,
  command: string,
  env: NodeJS.ProcessEnv = process.env,
  language: Language = 'bash',
): Promise<Judgement> {
  return judge({
    command,
    language,
    host: nodeHost(env),
    locate: async () => ({ cwd, project: cwd, platform: PLATFORM }),
  })
}
