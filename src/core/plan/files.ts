import type { FileInfo, Host } from '../host.ts'
import { formatBytes } from '../text/numbers.ts'
import { type PlanDocument, parseDocument } from './document.ts'

const LARGEST_PLAN_BYTES = 2_000_000
const MOST_REMEMBERED = 64

export interface FoundFile extends FileInfo {
  /** With its links followed. */
  readonly realPath: string
}

export type Parsed = Map<string, { text: string; document: PlanDocument }>

export type PlanHost = Pick<Host, 'stat' | 'realPath' | 'list' | 'read'>

/** Reads plan files, and parses one again only when its text has changed. */
export class PlanFiles {
  constructor(
    readonly host: PlanHost,
    private readonly parsed: Parsed = new Map(),
  ) {}

  async find(path: string): Promise<FoundFile | undefined> {
    const realPath = await this.host.realPath(path).catch(() => undefined)
    if (realPath === undefined) return undefined
    const info = await this.host.stat(realPath).catch(() => undefined)
    return info?.kind === 'file' ? { ...info, realPath } : undefined
  }

  /** The problem completes a sentence that starts with the file's name. */
  async read(path: string, { size, realPath }: FoundFile): Promise<PlanDocument | { problem: string }> {
    if (size > LARGEST_PLAN_BYTES) return { problem: `is past the limit of ${formatBytes(LARGEST_PLAN_BYTES)}` }
    const text = await this.host.read(realPath).catch(() => undefined)
    if (text === undefined) return { problem: 'could not be read' }
    if (text.includes('\0')) return { problem: 'is not UTF-8 text' }
    const known = this.parsed.get(path)
    if (known?.text === text) return known.document
    if (this.parsed.size >= MOST_REMEMBERED) this.parsed.clear()
    try {
      const document = parseDocument(path, text)
      this.parsed.set(path, { text, document })
      return document
    } catch {
      return { problem: 'could not be parsed' }
    }
  }
}
