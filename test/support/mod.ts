// The built blast-guard in this process, on a stand-in for the host that runs no tool.

import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { BLAST_GUARD } from '../../harness/scratch.ts'

/** The host's errors end with the system's code. */
function hosted(work) {
  return async (...args) => {
    try {
      return work(...args)
    } catch (error) {
      throw new Error(`failed: ${error.code}`)
    }
  }
}

function entryAt(file) {
  const own = fs.lstatSync(file)
  const kind = own.isFile() ? 'file' : own.isDirectory() ? 'dir' : 'other'
  return { name: path.basename(file), kind, isLink: own.isSymbolicLink(), size: own.size, mtimeMs: own.mtimeMs }
}

function engineIn({ project, env }) {
  return {
    fs: {
      stat: hosted((file, how) => ({ ...entryAt(file), realPath: how?.resolve && fs.realpathSync(file) })),
      list: hosted((folder) => fs.readdirSync(folder).map((name) => entryAt(path.join(folder, name)))),
      exists: hosted(fs.existsSync),
      read: hosted((file) => fs.readFileSync(file, 'utf8')),
      write: hosted((file, text) => {
        fs.mkdirSync(path.dirname(file), { recursive: true })
        fs.writeFileSync(file, text)
      }),
      rename: hosted(fs.renameSync),
      remove: hosted(fs.unlinkSync),
    },
    process: {
      async run([program, ...args], { cwd = project, env: more, stdin: input } = {}) {
        const { status, stdout, stderr } = spawnSync(program, args, {
          cwd,
          env: { ...env, ...more },
          input,
          encoding: 'utf8',
        })
        return { exitCode: status, stdout, stderr }
      },
    },
    env: { get: async (name) => env[name] },
    session: { cwd: async () => project, root: async () => project, id: async () => 'mod' },
    state: { get: async () => ({}) },
    clock: {
      after(ms, callback) {
        const timer = setTimeout(callback, ms).unref()
        return { cancel: () => clearTimeout(timer) }
      },
    },
    ui: { log() {}, ask: () => Promise.reject(new Error('no tool named AskUserQuestion')) },
  }
}

/** Returns a function that gives the mod's refusal of a command, if there is one. */
export async function modIn(scratch) {
  const hooks = []
  const { register } = await import(path.join(BLAST_GUARD, 'hooks/register.js'))
  register((name, matcher, hook) => {
    if (name === 'tool.call' && matcher.tool.test?.('Bash')) hooks.push(hook)
    return { catch() {} }
  }, {})
  const $ = engineIn(scratch)
  return async (tool, command) => (await hooks[0]($, { tool, command, tool_use_id: 'call' }, async () => ({}))).deny
}
