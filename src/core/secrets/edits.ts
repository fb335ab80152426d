// Prepares a call that writes a file: markers become values again, or the call is refused.

import { cleaned } from '../guard/report/report.ts'
import { fromNative } from '../paths.ts'
import { EDIT_TOOL, SHELL_TOOL } from '../tools.ts'
import { MaskedFile, markerIn, UnsafeEdit } from './markers.ts'
import type { Secrets } from './secrets.ts'
import { blocked, type Input, type Shielding } from './shield.ts'
import { absolute } from './sources/mentions.ts'
import { riskOfWriting } from './tracking.ts'

/** Any tool of an MCP server may store what it is given, unless its name says otherwise. */
const STORING_SERVER_TOOL = /^mcp__(?!.*__(?:get|list|search|find|read|fetch|show|view)(?:[_A-Z-]|$))/

export interface Prepared extends Shielding {
  /** Set if it differs from the call's own. */
  readonly input?: Input | undefined
}

export async function prepareWrite(tool: string, input: Input, secrets: Secrets): Promise<Prepared> {
  const isFileTool = EDIT_TOOL.test(tool)
  const marker =
    isFileTool || SHELL_TOOL.test(tool) || STORING_SERVER_TOOL.test(tool)
      ? markerIn(JSON.stringify(input.command ?? input))
      : undefined
  if (!isFileTool) {
    const advice = 'Refer to the value by its variable, or change the file that holds it with the Edit tool.'
    return {
      refusal:
        marker && blocked('this call', `${cleaned(marker)} is only a mask, and would be taken for the value`, advice),
    }
  }
  const path = absolute(String(input.file_path ?? input.notebook_path ?? ''), secrets)
  try {
    const restored = marker || replacesAll(input) ? await withValues(path, input, secrets) : undefined
    const { content, new_string, new_source, edits } = restored ?? input
    const written = [
      content,
      new_string,
      new_source,
      ...(Array.isArray(edits) ? edits.map((edit) => edit?.new_string) : []),
    ]
    const isChanged = restored && JSON.stringify(restored) !== JSON.stringify(input)
    return { input: isChanged ? restored : undefined, risk: await riskOfWriting(path, written.join('\n'), secrets) }
  } catch (error) {
    if (!(error instanceof UnsafeEdit)) throw error
    const advice = 'A marker can stay only in the file that holds its value. Elsewhere, refer to the value by its name.'
    return { refusal: blocked('this write', cleaned(error.message, 400), advice) }
  }
}

function replacesAll(input: Input): boolean {
  return (Array.isArray(input.edits) ? input.edits : [input]).some((edit) => edit?.replace_all)
}

async function withValues(path: string, input: Input, secrets: Secrets): Promise<Input> {
  const inspection = await secrets.inspect()
  const { redactor } = await secrets.keyring()
  await secrets.fileAt(path, inspection)
  const real = await secrets.host.realPath(path)
  const saved = real === undefined ? '' : await secrets.host.read(fromNative(real, inspection.disk.platform))
  const file = new MaskedFile(input.notebook_path === undefined ? saved : cellsOf(saved), redactor)
  const edited = (edit: Input): Input => {
    const { from, to } = file.restoreEdit(String(edit.old_string ?? ''), String(edit.new_string ?? ''))
    if (edit.replace_all) file.checkReplaceAll(from)
    return { ...edit, old_string: from, new_string: to }
  }
  if (Array.isArray(input.edits)) return { ...input, edits: input.edits.map(edited) }
  if (typeof input.content === 'string') return { ...input, content: file.restore(input.content, true) }
  return typeof input.new_source === 'string'
    ? { ...input, new_source: file.restore(input.new_source, false) }
    : edited(input)
}

function cellsOf(notebook: string): string {
  const { cells = [] }: { cells?: { source: string | string[] }[] } = JSON.parse(notebook || '{}')
  return cells.map(({ source }) => [source].flat().join('')).join('\n')
}
