// Where Claude Code keeps its transcripts.

import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const ENDING = '.jsonl'
const SUBAGENTS = `${path.sep}subagents`
/** Workflows keep their subagents two folders further down. The limit also ends a loop of links. */
const DEEPEST = 4

export interface Transcript {
  readonly path: string
  /** The name of the project's folder of transcripts. */
  readonly folder: string
  /** Undefined for a subagent's file beside the conversations, as 2.0 writes it: only its lines say whose it is. */
  readonly session: string | undefined
  readonly isMain: boolean
  readonly bytes: number
  readonly modifiedMs: number
  /** No program can set this back, so it shows a file that was rewritten to look as it did. */
  readonly changedMs: number
}

export function historyRoot(): string {
  return path.resolve(process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude'), 'projects')
}

export function projectFolders(root: string): string[] {
  return entriesOf(root).flatMap((entry) => (entry.isFile() ? [] : entry.name))
}

export function transcriptsIn(root: string, folders: readonly string[]): Transcript[] {
  const found: Transcript[] = []
  const add = (file: string, folder: string, session: string | undefined, isMain: boolean): void => {
    const stats = attempt(() => fs.statSync(file))
    if (!stats?.isFile()) return
    const { size: bytes, mtimeMs: modifiedMs, ctimeMs: changedMs } = stats
    found.push({ path: file, folder, session, isMain, bytes, modifiedMs, changedMs })
  }
  const addSubagents = (within: string, folder: string, session: string, depth: number): void => {
    for (const entry of entriesOf(within)) {
      const inner = within + path.sep + entry.name
      if (entry.name.endsWith(ENDING)) add(inner, folder, session, false)
      else if (!entry.isFile() && depth < DEEPEST) addSubagents(inner, folder, session, depth + 1)
    }
  }
  for (const folder of folders) {
    const project = path.join(root, folder)
    for (const entry of entriesOf(project)) {
      const { name } = entry
      const inner = project + path.sep + name
      const isMain = !name.startsWith('agent-')
      if (name.endsWith(ENDING)) add(inner, folder, isMain ? name.slice(0, -ENDING.length) : undefined, isMain)
      // Most conversations' folders have no subagents, and an error is slow to make.
      else if (!entry.isFile() && fs.existsSync(inner + SUBAGENTS)) addSubagents(inner + SUBAGENTS, folder, name, 1)
    }
  }
  return found
}

/** The outputs that were too large for a conversation's transcript. */
export function savedOutputsOf(main: Transcript): string[] {
  const folder = path.join(main.path.slice(0, -ENDING.length), 'tool-results')
  return entriesOf(folder).flatMap((entry) =>
    entry.isFile() && /\.(?:txt|json)$/.test(entry.name) ? path.join(folder, entry.name) : [],
  )
}

export function noConversations(where: string): Error {
  return new Error(`there are no conversations in ${where}`)
}

function entriesOf(folder: string): fs.Dirent[] {
  return attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []
}

/** Claude Code removes old transcripts while it runs. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look()
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}
