// Writes Claude Code's own type declarations to .generated/. They are Anthropic's text, so they are never committed.

import fs from 'node:fs'
import path from 'node:path'
import { runHeadless } from '../harness/headless.ts'
import { makeScratch, REPO } from '../harness/scratch.ts'

const scratch = makeScratch()
try {
  // Loading this bundled skill unpacks the declarations under the temp folder.
  const { stderr } = await runHeadless({ scratch, prompt: '/plugin-authoring', replies: [] })
  const files = fs.readdirSync(scratch.root, { recursive: true, encoding: 'utf8' })
  const declarations = files.find((file) => path.basename(file) === 'claude-code.d.ts')
  if (!declarations) throw new Error(`Claude Code wrote no type declarations.\n${stderr}`)
  fs.cpSync(path.join(scratch.root, declarations), path.join(REPO, '.generated/claude-code.d.ts'))
} finally {
  scratch.remove()
}
