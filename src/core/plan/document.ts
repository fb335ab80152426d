// What one file says, before its links are followed.

import { splitFrontmatter } from './frontmatter.ts'
import { headingPhases, type Section } from './headings.ts'
import { blocksOf, plainText } from './markdown.ts'
import type { Phase } from './phases.ts'
import { statusIn } from './status.ts'
import { orgSteps, type Step, stepIn, todoTxtSteps } from './steps.ts'
import { tablePhases } from './tables.ts'

export interface PlanDocument {
  readonly title?: string | undefined
  readonly status?: string | undefined
  /** Their names still have their markup, since few are ever shown. */
  readonly steps: readonly Step[]
  readonly rows: readonly Phase[]
  readonly headings: readonly Phase[]
  readonly links: readonly string[]
}

const STATUS_CHARACTERS = 80
const STATUS_LABEL = /status|trạng thái|ステータス|状態/i
const STATUS_LINE = new RegExp(
  `(?:^[^\\p{L}\\d]*| [|·] )(?:${STATUS_LABEL.source}) ?(?:[([][^()[\\]]*[)\\]])? ?[:：] ?([^|]+)`,
  'iu',
)

export function parseDocument(path: string, raw: string): PlanDocument {
  const text = normalized(raw)
  const bare = { rows: [], headings: [], links: [] }
  if (/(?:^|[/.])todo\.txt$/i.test(path)) return { ...bare, steps: todoTxtSteps(text) }
  if (/\.org$/i.test(path)) return { ...bare, steps: orgSteps(text), title: /^#\+title: *(.+)/im.exec(text)?.[1] }
  return parseMarkdown(text, path.includes('/.kiro/'))
}

function normalized(text: string): string {
  return text
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^\t+/gm, (tabs) => '    '.repeat(tabs.length))
    .replace(/[\t\u00a0\u3000]/g, ' ')
    .normalize('NFC')
}

function parseMarkdown(text: string, isKiro: boolean): PlanDocument {
  let { title, status, body } = splitFrontmatter(text)
  const whole: Section = { level: 0, heading: '', steps: [], links: [] }
  const steps: Step[] = []
  const rows: Phase[][] = []
  const sections: Section[] = []
  let open = [whole]

  const addLinks = (links: readonly string[]): void => {
    for (const section of open) for (const link of links) section.links.push(link)
  }
  const noteStatus = (line: string): void => {
    const stated = STATUS_LINE.exec(line)?.[1]?.trim()
    if (!stated) return
    status ??= stated
    const section = open.at(-1) ?? whole
    section.status ??= statusIn(stated)
  }

  for (const block of blocksOf(body)) {
    if (block.kind === 'table') {
      rows.push(tablePhases(block))
      addLinks(block.rows.flat().flatMap(({ links }) => links))
      continue
    }
    if (block.kind === 'heading') {
      noteStatus(block.text)
      if (block.level === 1) title ??= block.text
      const section = { level: block.level, heading: block.text, steps: [], links: [] }
      sections.push(section)
      open = [...open.filter(({ level }) => level < block.level), section]
    } else {
      const step = stepIn(block.source, isKiro)
      if (step) for (const list of [steps, ...open.slice(1).map((section) => section.steps)]) list.push(step)
      else if (STATUS_LABEL.test(block.source)) noteStatus(plainText(block.source))
    }
    addLinks(block.links)
  }
  return {
    title: title?.replace(/^plan ?: */i, ''),
    status: status && Array.from(status).slice(0, STATUS_CHARACTERS).join(''),
    steps,
    rows: rows.flat(),
    headings: headingPhases(sections),
    links: whole.links,
  }
}
