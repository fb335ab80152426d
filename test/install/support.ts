import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { CLAUDE } from '../../harness/claude.ts'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { JACKLINE, makeScratch, REPO } from '../../harness/scratch.ts'

/** `npm run agents` fills it. */
export const AGENTS = path.join(REPO, '.generated/agents/node_modules')
export const isWindows = process.platform === 'win32'
export const SETTINGS = '../.claude/settings.json'
export const COPY = isWindows ? '../AppData/Local/Programs/jackline' : '../.local/share/jackline'

const WITHOUT_CLAUDE = (process.env.PATH ?? '')
  .split(path.delimiter)
  .filter((folder) => !['claude', 'claude.exe', 'codex'].some((name) => fs.existsSync(path.join(folder, name))))

/** A user whose home has a space, an accent and a quote in its path, and a project with one file that is nowhere else. */
export function user({ claude = CLAUDE, programs = [] } = {}) {
  const parent = fs.mkdtempSync(path.join(os.tmpdir(), "Zoë O'Neil "))
  onTestFinished(() => fs.rmSync(parent, { recursive: true, force: true, maxRetries: 5 }))
  const scratch = makeScratch(parent)
  const bin = path.join(scratch.root, 'bin')
  fs.mkdirSync(bin)
  fs.symlinkSync(process.execPath, path.join(bin, path.basename(process.execPath)))
  if (claude) fs.symlinkSync(claude, path.join(bin, isWindows ? 'claude.exe' : 'claude'))
  scratch.env.PATH = [bin, ...programs, ...WITHOUT_CLAUDE].join(path.delimiter)
  scratch.git('init', '--quiet')
  scratch.write({ 'notes.txt': 'only copy\n' })

  const at = (file) => path.resolve(scratch.project, file)
  const run = (args, { program = JACKLINE, node = process.execPath, env = {}, input = '', cwd = '.' } = {}) =>
    spawnSync(node, [program, ...args], { cwd: at(cwd), env: { ...scratch.env, ...env }, input, encoding: 'utf8' })
  const succeed = (args, options) => {
    const { status, stdout, stderr } = run(args, options)
    expect({ status, stderr, ...(status !== 0 && { stdout }) }).toEqual({ status: 0, stderr: '' })
    return stdout
  }
  return {
    ...scratch,
    bin,
    at,
    run,
    succeed,
    install: (...args) => succeed(['install', '--yes', ...args]),
    uninstall: (...args) => succeed(['uninstall', '--yes', ...args]),
    json: (file) => JSON.parse(scratch.read(file)),
    editJson(file, change) {
      const values = JSON.parse(scratch.read(file) ?? '{}')
      change(values)
      scratch.write({ [file]: JSON.stringify(values) })
    },
    claude: (...args) =>
      execFileSync(CLAUDE, args, { cwd: scratch.project, env: { ...scratch.env, ...OFFLINE }, encoding: 'utf8' }),
    /** The files of the installed copy whose path fits. */
    installed: (pattern) =>
      fs
        .readdirSync(at(COPY), { recursive: true })
        .filter((file) => pattern.test(file.replaceAll('\\', '/')))
        .map((file) => path.join(at(COPY), file)),
  }
}

export const OFFLINE = {
  ANTHROPIC_API_KEY: 'dummy-key',
  ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
}

/** What the real Claude Code, with the user's own settings, answers to deleting the only copy. */
export async function tryToDelete(scratch) {
  const { results } = await runHeadless({ scratch, replies: [bash('rm notes.txt')] })
  return { text: results[0].text, isIntact: scratch.read('notes.txt') !== undefined }
}

export const HELD = { text: expect.stringContaining('jackline guard: held'), isIntact: true }

/** A second Node, which a test can take away. */
export function movableNode(scratch) {
  const node = path.join(scratch.root, 'nvm', path.basename(process.execPath))
  fs.cpSync(fs.realpathSync(process.execPath), node)
  return node
}
