import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { parseDocument } from '../../src/core/plan/document.ts'
import { PlanFiles } from '../../src/core/plan/files.ts'
import { readProgress } from '../../src/core/plan/progress.ts'
import { statusIn } from '../../src/core/plan/status.ts'
import { nodeHost } from '../../src/node/node-host.ts'

/** The first file is the plan. */
function read(files, prepare = () => {}) {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  const named = typeof files === 'string' ? { 'plan.md': files } : files
  scratch.write(named)
  prepare(scratch.project)
  return readProgress(path.join(scratch.project, Object.keys(named)[0]), scratch.project, new PlanFiles(nodeHost()))
}

const fraction = ({ done, total }) => `${done}/${total}`

test.each([
  ['every bullet', '- [x] a\n* [X] b\n+ [ ] c\n\n1. [x] d\n2) [ ] e', '3/5'],
  ['every box', '- [/] a\n- [~] b\n- [-] c\n- [>] d\n- [<] e\n- [!] f\n- [?] g\n- [x] h', '1/7'],
  ['parents and children', '- [ ] a\n  - [x] b\n           - [x] c', '2/3'],
  ['an indented checklist', '## Work\n\n      - [x] a\n      - [ ] b', '1/2'],
  ['boxes without bullets, above a rule', '[x] a\n[!] c\n[ ] - b\n---', '1/2'],
  ["Kiro's optional steps", '- [ ]* a\n- [x]* b', '1/2'],
  ["Kiro's running step", { '.kiro/specs/a/tasks.md': '- [-] a\n- [x] b' }, '1/2'],
  ['no link, label or empty box', '- [x](a.md) b\n- [P] c\n- [ ]\n\n[x]: http://a.test', '0/0'],
  ['nothing in a fence', '````\n```\n- [x] a\n```\n````\n- [ ] b\n  ~~~\n  - [x] c\n  ~~~', '0/1'],
  ['nothing in a comment', '<!--\n- [x] a\n\n- [x] b\n-->\n- [ ] c `<!--`\n- [ ] d\n\ne <!--\n[x] f -->', '0/2'],
  ['what is folded away', '<details>\n<summary>Old</summary>\n- [x] a\n</details>', '1/1'],
  ['org in Markdown', '* DONE a\n** TODO b\n* CANCELED c\n* TODOS d\n- TODO e', '1/2'],
  ['org', { 'TODO.org': '* DONE a\n** HOLD b\n#+begin_src org\n* TODO c\n#+end_src\n  - [X] d' }, '2/3'],
  ['todo.txt', { 'work.todo.txt': 'x a\n\nX b\nxylophone\n(A) x c\n' }, '1/4'],
  ['what follows unclosed frontmatter', '---\ntitle: [a\n\n- [x] a\n\n---\n- [ ] b', '1/2'],
])('steps: %s', async (_, files, expected) => {
  expect(fraction((await read(files)).steps)).toBe(expected)
})

const table = (header, ...rows) =>
  [header, header.replace(/[^|]+/g, '---'), ...rows].map((row) => `|${row}|`).join('\n')

test.each([
  ['a table', table('#|Name|STATUS', '1|a|Done', '2|b|someday', "3|c|won't do"), '1/2'],
  ['no total rows', table('Task|Hours|Status', 'a|1|✅', 'Total rewrite|1|todo', 'Total|2|✅', '|**All**|'), '1/2'],
  ['amounts', table('Task|Progress', 'a|100%', 'b|2/3', 'c|4/4'), '2/3'],
  ['a table before headings', `${table('Tên|Trạng thái', 'a|xong')}\n\n## Phase 1 🚧\n## Phase 2`, '1/1'],
  ['headings beside a table of other statuses', `${table('Route|Status', '/a|404')}\n\n## Phase 1 ✅`, '1/1'],
  ['tails', '## Phase 1 (done)\n## Step II — shipped on 2026-01-02\n## 3. Task 3: WIP\n## Part 4 [dropped]', '2/3'],
  ['Japanese and Vietnamese', '## フェーズ1（完了）\n## Giai đoạn 2: chưa xong', '1/2'],
  ['steps below', '## Phase 1\n### Inner\n- [x] a\n## Phase 2\n- [ ] b\n## Notes\n- [x] c', '1/2'],
  ['a status line below', '## Phase 1\n**Status:** complete\n## Phase 2\n- Status: pending', '1/2'],
  [
    'ordinary headings with a status',
    '## Parser ✅\n## Printer - pending\n## Notes (done twice)\n## Status: done',
    '1/2',
  ],
  ['no status in a name', '## Phase 1: Open the socket\n## Phase 2 - Complete 3 forms\n## Phase 3 (Open API)', '0/0'],
  ['no plan in one ticked heading', '## Ideas\n## Finished ✅', '0/0'],
])('phases: %s', async (_, text, expected) => {
  expect(fraction((await read(text)).phases)).toBe(expected)
})

test.each([
  ['Done (review pending)', 'done'],
  ['Not started', 'todo'],
  ['in_progress', 'active'],
  ['Won’t fix', 'dropped'],
  ['chưa hoàn thành', 'todo'],
  ['未完了', 'todo'],
  ['API完了', 'done'],
  ['undone, reopened', undefined],
])('"%s" means %s', (text, status) => {
  expect(statusIn(text)).toBe(status)
})

test.each([
  ['---\ntitle: "A: b"\nstatus: draft\n---\n# Other', 'A: b', 'draft'],
  ['---\ntitle: "open\n  : [\nstatus: draft\n---\n# Plan: The `api`', 'The api', 'draft'],
  ['Shop\n====\n\n**Status:** draft\n---', 'Shop', 'draft'],
  ['# A\n**Status (2026-01-02):** waiting for **keys**\n\nStatus: later', 'A', 'waiting for keys'],
])('the title and status of %j', async (text, title, status) => {
  expect(await read(text)).toMatchObject({ title, status })
})

test('a BOM, CRLF, tabs and decomposed accents count the same', async () => {
  const text = '---\ntitle: Kế hoạch\n---\n## Giai đoạn 1: hoàn thành\n- [x] a\n    - [ ] b\n## Bước 2\n- [ ] c\n'
  const plain = await read(text)
  expect([fraction(plain.phases), fraction(plain.steps)]).toEqual(['1/2', '1/3'])
  const odd = `\ufeff${text.replaceAll('\n', '\r\n').replace('    ', '\t').replaceAll('- [', '-\t[').normalize('NFD')}`
  expect(await read(odd)).toEqual(plain)
})

describe('linked files', () => {
  const PHASES = { 'phase-1.md': '# One\n- [x] a', 'phase 2.md': '# Two\n- [x] b\n- [ ] c\n\n[on](phase-3.md)' }

  test('each is a phase once, one level deep, and a missing one or a cycle loses only itself', async () => {
    const links = ['phase-1.md', './phase-1.md#a', 'phase%202.md', 'tasks.md', 'step-9.md', 'department.md']
    const progress = await read({
      'tasks.md': `${links.map((link) => `- [see](${link})`).join('\n')}\n- [ ] [web](https://a.test/phase-1.md)`,
      ...PHASES,
      'phase-3.md': '- [x] d',
      'department.md': '- [x] e',
    })
    expect(progress).toMatchObject({
      phases: { done: 1, total: 2 },
      steps: { done: 2, total: 4 },
      now: 'Two',
      problems: ['step-9.md is missing'],
    })
  })

  test('they give a status only where the plan has none', async () => {
    const plan = table('Phase|Status', '[a](phase-1.md)|', '[b][two]|Done', '[c](phase-1.md)|Pending')
    const progress = await read({ 'plan.md': `${plan}\n\n[two]: <phase 2.md>`, ...PHASES })
    expect([fraction(progress.phases), fraction(progress.steps)]).toEqual(['2/3', '2/3'])
  })

  test('a symbolic link back to the plan is not counted again', async () => {
    const progress = await read('- [x] [a](phase-1.md)', (folder) => fs.symlinkSync('plan.md', `${folder}/phase-1.md`))
    expect(fraction(progress.steps)).toBe('1/1')
  })

  test('past the limits, it says so', async () => {
    const names = Array.from({ length: 31 }, (_, at) => `step${at}.md`)
    const progress = await read({
      'plan.md': names.map((name) => `[a](${name})`).join('\n'),
      ...Object.fromEntries(names.map((name) => [name, '- [x] a'])),
      'step0.md': 'a'.repeat(2_000_001),
    })
    expect(progress.steps.total).toBe(29)
    expect(progress.problems).toEqual([
      'only the first 30 linked files are read',
      'step0.md is past the limit of 2.0 MB',
    ])
  })
})

test.each([
  ['one list', () => '- [x] a **step**'],
  ['phases', (at) => (at % 2 ? '- [ ] a' : `## Phase ${at}`)],
  ['one long item', (at) => (at === 0 ? '- [ ] a' : '[ ] b')],
  ['deep nesting', (at) => `${'  '.repeat(at % 40)}- [ ] a`],
])('ten times the lines take about ten times as long: %s', (_, lineAt) => {
  const timeOf = (length) => {
    const text = Array.from({ length }, (_, at) => lineAt(at)).join('\n')
    const times = [1, 2, 3].map(() => {
      const start = performance.now()
      expect(parseDocument('/plan.md', text).steps.length).toBeGreaterThanOrEqual(length / 2)
      return performance.now() - start
    })
    return Math.min(...times)
  }
  expect(timeOf(20_000)).toBeLessThan(50 * timeOf(2_000))
})
