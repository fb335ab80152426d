import fs from 'node:fs'
import { expect, test } from 'vitest'
import { agentIn, everythingIn, shell, stateOf, UNATTENDED, undo } from '../support/agent.ts'
import { jackline, project } from '../support/guard.ts'

function destroyed(preparation, command, later) {
  const scratch = project()
  scratch.write(UNATTENDED)
  shell(scratch, preparation)
  const tip = scratch.git('rev-parse', 'HEAD')
  const { id, refusal } = agentIn(scratch).run(command)
  expect(refusal).toBeUndefined()
  shell(scratch, later)
  return { scratch, id, tip }
}

const COMMIT = 'echo mine >> Makefile; git add -A; git commit -qm mine'

test.each([
  ['was committed and pushed', 'echo later > README.md; git commit -qam later; git push -q'],
  ['is in a file that moving the branch would write over', 'echo later > Makefile'],
])('a branch stays where it is if later work %s', (_, later) => {
  const { scratch, id, tip } = destroyed(COMMIT, 'git reset --hard origin/main', later)
  const { files, index } = everythingIn(scratch)
  undo(scratch, '--yes')
  expect(everythingIn(scratch)).toMatchObject({ files, index })
  expect(scratch.git('rev-parse', `main-restored-${id}`)).toBe(tip)
})

test('HEAD stays on a branch that has been worked on since', () => {
  const { scratch } = destroyed('', 'git checkout -f feature', COMMIT.replace('-A', 'Makefile'))
  undo(scratch, '--yes')
  expect(scratch.git('branch', '--show-current').trim()).toBe('feature')
  expect(scratch.git('diff', '--cached', '--name-only')).toBe('')
  expect(scratch.git('diff', '--name-only').trim()).toBe('src/app.ts')
})

test('after a later commit, only what was staged is staged again', () => {
  const { scratch } = destroyed(
    'echo staged > Makefile; git add Makefile',
    'git reset --hard',
    'echo later > src/app.ts; git commit -qam later',
  )
  undo(scratch, '--yes')
  expect(scratch.git('status', '--short', '-uno').trimEnd().split('\n')).toEqual(['M  Makefile', ' M src/app.ts'])
})

test('a resolved conflict comes back without the rebase that has since finished', () => {
  const { scratch } = destroyed(
    'git commit -qam mine; git add -A; git commit -qm more; git rebase feature; echo resolved > src/app.ts',
    'git rebase --skip',
    '',
  )
  undo(scratch, '--yes')
  expect(scratch.read('src/app.ts')).toBe('resolved\n')
  expect(fs.existsSync(`${scratch.project}/.git/rebase-merge`)).toBe(false)
  expect(scratch.git('status', '--short', '--branch', '-uno')).toMatch(/^## main.*\n M src\/app.ts\n?$/)
})

test("git's lock stops a restore before it changes anything", () => {
  const { scratch } = destroyed(COMMIT, 'git reset --hard origin/main', 'touch .git/index.lock')
  const before = everythingIn(scratch)
  const { status, stderr } = jackline(scratch, ['undo', '--yes'])
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('index.lock') })
  expect(everythingIn(scratch)).toEqual(before)
})

test('restoring a path twice does not go further back', () => {
  const { scratch } = destroyed('', 'echo second > notes.txt', '')
  agentIn(scratch).run('echo third > notes.txt')
  undo(scratch, 'notes.txt', '--yes')
  expect(undo(scratch, 'notes.txt', '--yes')).toContain('nothing to restore')
  expect(scratch.read('notes.txt')).toBe('second\n')
})

test('a path is found past a damaged snapshot, and ~ is the home folder', () => {
  const { scratch } = destroyed('', 'rm notes.txt', '')
  const { id } = agentIn(scratch).run('rm .env')
  const [manifest] = fs.readdirSync(stateOf(scratch, 'snapshots')).filter((name) => name.includes(id))
  fs.writeFileSync(stateOf(scratch, 'snapshots', manifest), '{')
  undo(scratch, 'notes.txt', '--to', '~/found', '--yes')
  expect(scratch.read(`${scratch.home}/found/notes.txt`)).toBe('only copy of my notes\n')
})

test('a submodule that git removed is registered again, and is undone from inside it', () => {
  const { scratch } = destroyed(
    'git -c protocol.file.allow=always submodule add -q -b main "$PWD/../remote.git" lib; git commit -qm lib; echo mine > lib/draft',
    'git rm -f lib',
    '',
  )
  undo(scratch, '--yes')
  expect(scratch.git('status', '--short', '--', '.gitmodules')).toBe('')
  expect(undo({ ...scratch, project: `${scratch.project}/lib` }, '--list')).toContain('git rm -f lib')
})

test('a file in a read-only folder comes back, and the folder stays read-only', () => {
  const { scratch } = destroyed('mkdir kept; echo mine > kept/a; chmod 555 kept', 'echo gone > kept/a', '')
  undo(scratch, '--yes')
  expect(scratch.read('kept/a')).toBe('mine\n')
  expect(fs.statSync(`${scratch.project}/kept`).mode & 0o777).toBe(0o555)
  shell(scratch, 'chmod 755 kept')
})
