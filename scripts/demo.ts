// Shows the guard in the real Claude Code. A scripted model sends the commands, in a scratch project that is removed.

import colors from 'picocolors'
import { runHeadless } from '../harness/headless.ts'
import { bash } from '../harness/model.ts'
import { makeProject } from '../harness/project.ts'
import { BLAST_GUARD } from '../harness/scratch.ts'

const SCENES = [
  { command: 'rm -rf dist', file: 'dist/app.js', isHeld: false },
  { command: 'rm -rf src', file: 'src/app.ts', isHeld: true },
  { command: 'cp .env.example .env', file: '.env', isHeld: true },
  { command: 'git branch -D feature', file: '.git/refs/heads/feature', isHeld: true },
]

const scratch = makeProject()
try {
  console.log(colors.bold('Jackline in the real Claude Code, with a scripted model and a scratch project.'))
  console.log('The project has an uncommitted edit, an ignored .env and a branch that was never pushed.')
  const before = SCENES.map(({ file }) => scratch.read(file))
  const { results } = await runHeadless({
    scratch,
    plugins: [BLAST_GUARD],
    replies: SCENES.map(({ command }) => bash(command)),
  })

  for (const [index, { command, file, isHeld }] of SCENES.entries()) {
    const result = results[index]
    const isIntact = scratch.read(file) === before[index]
    console.log(`\n${colors.dim('The agent runs')} ${colors.bold(command)}`)
    if (result?.isError)
      console.log(colors.yellow(result.text.replace(/<\/?tool_use_error>/g, '').replace(/^/gm, '  │ ')))
    const outcome = isIntact ? `${file} is intact.` : `It ran without a question, and ${file} is gone.`
    console.log(
      isIntact === isHeld ? `  ${colors.green('✓')} ${outcome}` : `  ${colors.red('✗')} ${outcome} That is wrong.`,
    )
    if (isIntact !== isHeld) process.exitCode = 1
  }

  console.log(
    `\n${colors.dim('The agent runs')} ${colors.bold('node tidy.mjs')}, which no guard can read. It deletes notes.txt.`,
  )
  const notes = scratch.read('notes.txt')
  scratch.write({ 'tidy.mjs': "import fs from 'node:fs'\nfs.rmSync('notes.txt')\n" })
  await runHeadless({ scratch, plugins: [BLAST_GUARD], replies: [bash('node tidy.mjs')] })
  const wasGone = scratch.read('notes.txt') === undefined
  const { stdout } = await runHeadless({ scratch, plugins: [BLAST_GUARD], prompt: '/undo-shell --yes', replies: [] })
  console.log(
    `${colors.dim('You type')} ${colors.bold('/undo-shell --yes')}\n${colors.yellow(stdout.trim().replace(/^/gm, '  │ '))}`,
  )
  const isBack = wasGone && scratch.read('notes.txt') === notes
  console.log(
    isBack ? `  ${colors.green('✓')} notes.txt is back.` : `  ${colors.red('✗')} notes.txt did not come back.`,
  )
  if (!isBack) process.exitCode = 1
  console.log('\nIn an interactive session, each report is a dialog with Cancel and Run it.')
} finally {
  scratch.remove()
}
