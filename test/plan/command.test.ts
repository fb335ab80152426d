import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeScratch } from '../../harness/scratch.ts'
import { jackline } from '../support/guard.ts'

function folderWith(files) {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  scratch.write(files)
  return scratch
}

const jsonIn = (scratch, ...args) => JSON.parse(jackline(scratch, ['plan', '--json', ...args]).stdout)

test('it prints bars, and what is next', () => {
  const scratch = folderWith({ 'PLAN.md': '# Shop\n## Phase 1\n- [x] a\n## Phase 2\n- [x] b\n- [ ] **c**\n' })
  expect(jackline(scratch, ['plan']).stdout.split('\n')).toEqual([
    'Shop',
    `phases  ${'█'.repeat(15)}${'░'.repeat(15)} 1/2 (50%)`,
    `steps   ${'█'.repeat(20)}${'░'.repeat(10)} 2/3 (67%)`,
    'now     Phase 2',
    'next    c',
    'PLAN.md · headings, checklist',
    '',
  ])
})

test.each([
  'specs/001-a/tasks.md',
  'openspec/changes/a/tasks.md',
  '.kiro/specs/a/tasks.md',
  '.planning/ROADMAP.md',
  'docs/superpowers/plans/2026-01-01-a.md',
])('it finds %s', (file) => {
  expect(jsonIn(folderWith({ [file]: '- [x] a', 'ROADMAP.md': 'Ideas' }))).toMatchObject({ file, steps: { done: 1 } })
})

test('the newest match wins, also from a folder inside the repository', () => {
  const scratch = folderWith({ 'plans/a/plan.md': '', 'plans/b/plan.md': '', 'plans/c.txt': '', 'src/a': '' })
  scratch.git('init')
  fs.utimesSync(path.join(scratch.project, 'plans/b/plan.md'), 1, 1)
  expect(jsonIn({ ...scratch, project: path.join(scratch.project, 'src') }).file).toBe('plans/a/plan.md')
})

test("a project's own list replaces the usual one, with no need for trust", () => {
  const policy = '[plan]\nplan = ["none.md", "notes/[a]*.md"]\n'
  const scratch = folderWith({ 'PLAN.md': '', 'notes/[a]1.md': '', '.claude/agent-guard.toml': policy })
  expect(jsonIn(scratch).file).toBe('notes/[a]1.md')
})

test.each([{}, { 'PLAN.md': '## Phase 1\nProse.' }])(
  'nothing countable is zeros in JSON, and no number: %j',
  (files) => {
    const scratch = folderWith(files)
    expect(jsonIn(scratch)).toMatchObject({ steps: { done: 0, total: 0 }, phases: { done: 0, total: 0 } })
    expect(jackline(scratch, ['plan'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\D+$/) })
  },
)

test.each([
  ['gone.md', 'there is no file gone.md'],
  ['big.md', 'big.md is past the limit of 2.0 MB'],
  ['wide.md', 'wide.md is not UTF-8 text'],
])('%s is an input error', (file, message) => {
  const scratch = folderWith({ 'big.md': 'a'.repeat(2_000_001), 'wide.md': Buffer.from('- [x] a', 'utf16le') })
  expect(jackline(scratch, ['plan', file])).toMatchObject({ status: 2, stdout: '', stderr: `jackline: ${message}\n` })
})

test("a plan's text cannot steer the terminal", () => {
  const scratch = folderWith({ 'PLAN.md': '# a\x1b[2Jb\x9bc\u202ed' })
  expect(jackline(scratch, ['plan']).stdout).toContain('a\\x1b[2Jb\\x9bc\\u202ed')
  expect(jackline(scratch, ['plan', '--json']).stdout).toMatch(/^[ -~]+\n$/)
  expect(jsonIn(scratch).title).toBe('a\x1b[2Jb\x9bc\u202ed')
})
