// These tests really run commands, which name only relative paths in a scratch project.

import { expect, test } from 'vitest'
import { shell } from '../support/agent.ts'
import { BREAK, EDIT, testedProject, workerIn } from '../support/done.ts'

/** A project that was last touched long ago, with copies of code beside it. */
function oldProject(files = {}) {
  const scratch = testedProject({ '../spare/add.js': 'exports.add = () => 0\n', ...files })
  shell(scratch, 'find . ../spare -name .git -prune -o -exec touch -t 202001010000 {} +')
  return scratch
}

/** Begins a call, and returns what ends it. */
function begin(worker, command) {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: command }
  worker.send('PreToolUse', call)
  return () => worker.send('PostToolUse', { ...call, tool_response: { stdout: '', stderr: '' } })
}

test.each([
  ['cp -p ../spare/add.js src/add.js', 'src/add.js'],
  ['cp -pR ../spare src/vendored', 'src/vendored/add.js'],
  ['mv src/deep src/moved', 'src/moved/er/one.js'],
  ['tar -cf - -C .. spare | tar -xf -', 'spare/add.js'],
])('%s is a change, though it keeps old times', (command, file) => {
  const worker = workerIn(oldProject({ 'src/deep/er/one.js': '1\n' }))
  worker.run(command)
  expect(worker.stop()).toContain(file)
})

test("a program's move still counts after a note is written beside it", () => {
  const worker = workerIn(oldProject())
  worker.run(`node -e "fs.renameSync('src/add.js', 'src/sum.js')"`)
  worker.write('src/NOTES.md', 'Renamed.\n')
  expect(worker.stop()).toMatch(/src\/add\.js, src\/sum\.js/)
})

test("a deletion still counts after a person's editor has used the folder", () => {
  const scratch = oldProject()
  const worker = workerIn(scratch)
  worker.run('rm src/add.js')
  scratch.write({ 'src/person.js': '1\n' })
  expect(worker.stop()).toMatch(/1 code file was changed.*: src\/add\.js\./)
})

test('a call that outlasts an edit and its test run does not bring the edit back', () => {
  const worker = workerIn(oldProject())
  const end = begin(worker, 'node -e 1')
  worker.run(EDIT)
  worker.run('npm test')
  end()
  expect(worker.stop()).toBeUndefined()
})

test('a call that outlasts a checkout is not blamed for what that brought', () => {
  const scratch = oldProject()
  shell(scratch, `git switch -c other && ${EDIT} && git commit -am other && git switch main`)
  const worker = workerIn(scratch)
  const end = begin(worker, 'node -e 1')
  worker.run('git switch other')
  end()
  expect(worker.stop()).toBeUndefined()
})

test('a call that outlasts a test run is still seen to change the tested file', () => {
  const scratch = oldProject()
  const worker = workerIn(scratch)
  worker.run(EDIT)
  const end = begin(worker, 'node -e 1')
  worker.run('npm test')
  shell(scratch, "sed -i 's/b + a/b - a/' src/add.js")
  end()
  expect(worker.stop()).toContain('src/add.js')
})

test('a change counts after it is committed, and not after it is stashed', () => {
  const worker = workerIn(oldProject())
  worker.run(EDIT)
  worker.run('git stash')
  expect(worker.stop()).toBeUndefined()
  worker.prompt()
  worker.run(BREAK)
  worker.run('git commit -am change')
  expect(worker.stop()).toContain('src/add.js')
})

test('a script that was written and run is checked, but not once it is changed again', () => {
  const worker = workerIn(oldProject())
  worker.run('echo 1 > tool.js')
  worker.run('node tool.js')
  expect(worker.stop()).toBeUndefined()
  worker.prompt()
  worker.run('echo 2 > tool.js && node tool.js')
  worker.run('echo 3 > tool.js')
  expect(worker.stop()).toContain('tool.js')
})
