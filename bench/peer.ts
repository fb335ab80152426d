import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { JACKLINE, REPO, type Scratch } from '../harness/scratch.ts'

const PEER = path.join(REPO, 'node_modules/cc-safety-net')
const { bin } = JSON.parse(fs.readFileSync(path.join(PEER, 'package.json'), 'utf8'))

export const OUR_HOOK = [process.execPath, JACKLINE, 'hook']
export const OUR_GUARD = [process.execPath, JACKLINE, 'guard']
export const PEER_HOOK = [process.execPath, path.join(PEER, bin['cc-safety-net']), 'hook', '--coding-cli']

/** Whether a classic hook refuses the command, which is only ever its input. */
export function refuses(
  [program = '', ...args]: readonly string[],
  command: string,
  { project, env }: Scratch,
): boolean {
  const input = JSON.stringify({
    hook_event_name: 'PreToolUse',
    session_id: 'bench',
    cwd: project,
    tool_name: 'Bash',
    tool_input: { command },
  })
  return spawnSync(program, args, { input, cwd: project, env, encoding: 'utf8' }).stdout.includes('"deny"')
}
