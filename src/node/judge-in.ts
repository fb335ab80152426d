import { type Judgement, judge } from '../core/guard/judge.ts'
import { nodeHost, PLATFORM } from './node-host.ts'

/** Judges a command in a folder that is also taken as the project. */
export function judgeIn(cwd: string, command: string, env: NodeJS.ProcessEnv = process.env): Promise<Judgement> {
  return judge({ command, host: nodeHost(env), locate: async () => ({ cwd, project: cwd, platform: PLATFORM }) })
}
