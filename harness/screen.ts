// Claude Code's interactive screen, in a private tmux server.

import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CLAUDE, claudeEnv, prepareSession, type Session } from './claude.ts'
import { startModel, type ToolResult } from './model.ts'

export interface Screen {
  readonly results: ToolResult[]
  /** Returns the screen once it shows the pattern. */
  waitFor(pattern: RegExp): Promise<string>
  /** The screen with its colours' escape sequences. */
  painted(): string
  press(...keys: string[]): Promise<void>
  type(text: string): Promise<void>
  close(): Promise<void>
}

// A dialog ignores keys for a moment after it appears.
const SETTLE_MS = 700

export async function openScreen(session: Session, { columns = 110, rows = 45 } = {}): Promise<Screen> {
  const { scratch } = session
  const model = await startModel(session)
  const tmux = (...args: string[]): string =>
    spawnSync('tmux', ['-S', path.join(scratch.root, 'tmux'), '-f', '/dev/null', '-u', ...args], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
    }).stdout
  // An interactive session writes its type declarations into each plugin's folder, so it gets copies.
  const plugins = (session.plugins ?? []).map((folder) => {
    const copy = path.join(scratch.root, 'plugins', path.basename(folder))
    fs.cpSync(folder, copy, { recursive: true })
    return copy
  })
  const env = Object.entries({ ...claudeEnv(scratch, model), TERM: 'xterm-256color', LANG: 'C.UTF-8', ...session.env })
  const command = [
    'env',
    '-i',
    ...env.map((pair) => pair.join('=')),
    CLAUDE,
    ...prepareSession({ ...session, plugins }),
  ]
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), '-c', scratch.project, ...command)

  const screen: Screen = {
    results: model.results,
    async waitFor(pattern) {
      for (const endsAt = Date.now() + 30_000; ; await sleep(100)) {
        const shown = tmux('capture-pane', '-p')
        if (pattern.test(shown)) return shown
        if (Date.now() > endsAt) throw new Error(`The screen never showed ${pattern}:\n${shown}`)
      }
    },
    painted: () => tmux('capture-pane', '-p', '-e'),
    async press(...keys) {
      await sleep(SETTLE_MS)
      tmux('send-keys', ...keys)
    },
    async type(text) {
      await screen.press('-l', text)
      await screen.press('Enter')
    },
    async close() {
      tmux('kill-server')
      await sleep(500)
      model.close()
    },
  }
  return screen
}
