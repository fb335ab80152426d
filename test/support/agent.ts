import { spawnSync } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { jackline } from './guard.ts'

// These helpers really run what the guard lets through, so commands name only relative paths in a scratch project.

export const UNATTENDED = { '../.claude/agent-guard.toml': '[guard]\nunattended = "save"\n' }

export function stateOf(scratch, ...names) {
  return path.join(scratch.home, '.local/state/jackline', ...names)
}

export function shell(scratch, command) {
  return spawnSync('bash', ['-c', command], { cwd: scratch.project, env: scratch.env, encoding: 'utf8' })
}

/** Plays Claude Code's part towards the classic hook. */
export function agentIn(scratch, { session = randomUUID(), env = {} } = {}) {
  let prompt = randomUUID()
  const send = (name, fields = {}) => {
    const event = { hook_event_name: name, session_id: session, prompt_id: prompt, cwd: scratch.project, ...fields }
    const { stdout, stderr, status } = jackline(scratch, ['hook'], JSON.stringify(event), env)
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    return stdout === '' ? {} : JSON.parse(stdout)
  }
  const call = (tool, input, act) => {
    const fields = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() }
    const { hookSpecificOutput = {}, systemMessage } = send('PreToolUse', fields)
    expect(hookSpecificOutput.permissionDecision).not.toBe('allow')
    const { permissionDecisionReason: refusal, additionalContext: notice } = hookSpecificOutput
    if (refusal) return { verdict: 'hold', refusal, toUser: systemMessage }
    act()
    send('PostToolUse', fields)
    return { verdict: notice ? 'save' : 'pass', notice, toUser: systemMessage, id: idIn(notice) }
  }
  return {
    send,
    prompt() {
      prompt = randomUUID()
      return send('UserPromptSubmit').systemMessage
    },
    stop: () => send('Stop').systemMessage,
    run: (command, meanwhile = () => {}) =>
      call('Bash', { command }, () => {
        shell(scratch, command)
        meanwhile()
      }),
    write: (file, content) =>
      call('Write', { file_path: path.resolve(scratch.project, file), content }, () =>
        scratch.write({ [file]: content }),
      ),
  }
}

export function idIn(text) {
  return /jackline undo ([0-9a-f]{8})/.exec(text ?? '')?.[1]
}

export function undo(scratch, ...args) {
  const { status, stdout, stderr } = jackline(scratch, ['undo', ...args])
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
  return args.includes('--json') ? JSON.parse(stdout) : stdout
}

/** Every name, mode, link and byte under a folder, but for git's own folders. */
export function treeOf(folder, inner = '') {
  return Object.assign(
    {},
    ...fs.readdirSync(path.join(folder, inner)).map((name) => {
      const relative = path.join(inner, name)
      const file = path.join(folder, relative)
      const info = fs.lstatSync(file)
      const mode = (info.mode & 0o777).toString(8)
      if (info.isSymbolicLink()) return { [relative]: `link to ${fs.readlinkSync(file)}` }
      if (info.isFile())
        return { [relative]: `${mode} ${createHash('sha1').update(fs.readFileSync(file)).digest('hex')}` }
      return { [relative]: `folder ${mode}`, ...(name === '.git' ? {} : treeOf(folder, relative)) }
    }),
  )
}

/** All that a user could tell about a project. */
export function everythingIn({ project, git }) {
  const stashes = git('stash', 'list', '--format=%H %gs')
  return {
    files: treeOf(project),
    index: git('ls-files', '--stage').split('\n'),
    status: git('status', '--porcelain=v2', '--branch', '--ignored').split('\n'),
    refs: git('for-each-ref').split('\n'),
    stashes,
    config: git('config', '--local', '--list').split('\n').sort(),
    fsck: git('fsck', '--connectivity-only', '--no-dangling'),
  }
}

/** Removes every object that no ref or stash keeps. */
export function collectGarbage({ git }) {
  git(
    '-c',
    'gc.refs/stash.reflogExpire=never',
    '-c',
    'gc.reflogExpire=now',
    '-c',
    'gc.reflogExpireUnreachable=now',
    'gc',
    '--prune=now',
    '--quiet',
  )
}

/** A command that runs this JavaScript in a way that the guard cannot read. */
export function program(code) {
  return `node -e "eval(atob('${btoa(code)}'))"`
}
