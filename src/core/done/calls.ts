// Watches one tool call. An edit, a test run and a call in which git moves files are each compared alone.

import { baseName, below, child, fromNative, isWithin, parentOf, resolveFrom } from '../paths.ts'
import { listOf } from '../policy/options.ts'
import { languageOf } from '../shell/languages.ts'
import { digest } from '../text/digest.ts'
import { EDIT_TOOL, type Fields, fieldsOf, SHELL_TOOL } from '../tools.ts'
import { type Gate, projectOf, refreshed } from './gate.ts'
import type { Window } from './ledger.ts'
import { ANY_WRITE, type Line, onlyReads, readLine } from './line/line.ts'
import { readOutcome } from './results/outcome.ts'
import { exitOf, recordRun, savedOutput, settleBackgroundRuns } from './runs.ts'
import { hasChangedSince, joinStretch, settleStretch } from './stretch.ts'
import { narrowingOf } from './suite.ts'
import type { Change, Contents, Scan, Tree } from './tree.ts'

const WRITING_MCP_TOOL = /^mcp__.*__.*(?:write|edit|replace|insert|patch|rename|move|(?:create|delete).*file)/i

/** Plain data, since a classic hook keeps it on disk between its two processes. */
export interface Begun {
  readonly root: string
  readonly line: Line
  readonly covers: Contents
  /** Set for an edit tool, which needs no scan. */
  readonly file?: string
  readonly before?: Scan | undefined
  /** Set for a call that is part of a stretch. */
  readonly window?: Omit<Window, 'toMs'>
}

export interface Ending {
  readonly result: unknown
  readonly hasFailed: boolean
  readonly atMs: number
  /** Shown by `/done-gate`. Left out where the ledger is stored, as it may hold a secret. */
  readonly command?: string | undefined
}

/** Undefined for a call that can neither change code nor test it. */
export async function beginCall(gate: Gate, tool: string, input: Fields): Promise<Begun | undefined> {
  if (EDIT_TOOL.test(tool)) return beginEdit(gate, String(input.file_path ?? input.notebook_path))
  const command = SHELL_TOOL.test(tool) && typeof input.command === 'string' ? input.command : undefined
  if (command === undefined ? !WRITING_MCP_TOOL.test(tool) : await onlyReads(command, languageOf(tool), gate.host.now))
    return undefined
  const { inspection, settings, tree } = await projectOf(gate)
  const line =
    command === undefined
      ? ANY_WRITE
      : await readLine(command, languageOf(tool), inspection, listOf(settings.testCommands))
  await settleBackgroundRuns(gate)
  if (line.tests.length === 0 && !line.brings) {
    const sinceMs = await joinStretch(gate, tree)
    return { root: tree.root, line, covers: {}, window: { sinceMs, fromMs: gate.host.now() } }
  }
  await settleStretch(gate)
  const before = line.mayWrite && !line.onlyBrings ? await tree.scan().catch(() => undefined) : undefined
  return { root: tree.root, line, covers: (await gate.ledger()).covers, before }
}

async function beginEdit(gate: Gate, given: string): Promise<Begun | undefined> {
  const { inspection, tree, isWatched } = await projectOf(gate)
  const { cwd, projects, whereabouts } = inspection.places
  const spelled = resolveFrom(cwd, fromNative(given, whereabouts.platform))
  const file = child((await inspection.disk.realPath(parentOf(spelled))) ?? parentOf(spelled), baseName(spelled))
  const root = [tree.root, ...projects].find((folder) => isWithin(file, folder))
  if (root === undefined) return undefined
  // Writing any file changes its folder's time, by which a deletion is placed.
  await settleStretch(gate)
  if (!isWatched(below(file, root))) return undefined
  return { root, line: ANY_WRITE, covers: {}, file, before: { contents: await tree.contentsOf([file]), committed: {} } }
}

/** Returns a note for the agent, if there is one. */
export async function endCall(
  gate: Gate,
  begun: Begun,
  { result, hasFailed, atMs, command }: Ending,
): Promise<string | undefined> {
  const { line, window } = begun
  const {
    stdout = '',
    stderr = '',
    interrupted,
    isExitUnknown,
    backgroundTaskId,
    backgroundOutputPath,
    persistedOutputPath = '',
  } = fieldsOf(result)
  const recordExecuted = async (written: Contents): Promise<void> => {
    const executed = Object.entries(written).filter(([path]) => line.runs.includes(path))
    if (executed.length > 0 && !hasFailed && !interrupted && !isExitUnknown && !backgroundTaskId)
      await gate.record({ kind: 'executed', covers: Object.fromEntries(executed) })
  }
  if (window) {
    await gate.record({ kind: 'wrote', window: { ...window, toMs: atMs } })
    // Only its folder's time places a deletion, and the next change there replaces that.
    if (line.removes || (await hasChangedSince(line.runs, window.sinceMs, gate))) await settleStretch(gate)
    if (line.runs.length > 0) await recordExecuted((await gate.ledger()).covers)
    return undefined
  }

  const { tree } = await projectOf(gate, begun.root)
  const changes = await changesIn(begun, tree).catch(() => [])
  if (changes.length > 0) await gate.record({ kind: 'changed', changes })
  if (line.brings) {
    await gate.record({ kind: 'brought' })
    await settleStretch(gate)
    await refreshed(gate, tree)
  }

  const written = { ...begun.covers, ...Object.fromEntries(changes.map(({ path, to }) => [path, to])) }
  await recordExecuted(written)
  if (line.tests.length === 0) return undefined

  const attempt = {
    covers: line.testsLast ? written : begun.covers,
    suite: digest(JSON.stringify(line.tests)),
    narrowedTo: await narrowingOf(line.tests, tree),
    command,
  }
  if (backgroundTaskId) {
    const { successProvesPass, failureProvesFail, hidesFailures } = line
    const task = { task: String(backgroundTaskId), outputPath: String(backgroundOutputPath ?? '') }
    await gate.record({
      kind: 'started',
      run: { ...attempt, ...task, successProvesPass, failureProvesFail, hidesFailures },
    })
    return undefined
  }
  // A refusal has the shape of a failure, but no exit code, and a monitor's result has no output.
  const hasRun = typeof result === 'string' ? /^(?:Error: )?Exit code \d/.test(result) : 'stdout' in fieldsOf(result)
  if (!hasRun) return undefined
  const output =
    typeof result === 'string'
      ? result
      : ((await savedOutput(String(persistedOutputPath), gate.host)) ?? `${stdout}\n${stderr}`)
  const exit = exitOf(hasFailed, isExitUnknown ? { ...line, successProvesPass: false } : line)
  const reading = interrupted ? { outcome: 'unread' as const } : readOutcome(output, exit)
  return recordRun(gate, tree, { ...attempt, ...reading })
}

async function changesIn({ line, file, before }: Begun, tree: Tree): Promise<Change[]> {
  if (!before) return []
  const changes = await tree.changesSince(before, file)
  return line.brings ? tree.withoutBrought(changes, line.stagesSince) : changes
}
