import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { lintSource } from '@secretlint/core'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import { runHeadless } from '../harness/headless.ts'
import { JACKLINE, makeScratch, REPO, SECRET_GUARD } from '../harness/scratch.ts'
import { drawn } from '../harness/secrets.ts'
import { Redactor } from '../src/core/secrets/redactor.ts'
import { sourceFiles } from './corpus.ts'
import { median, type Row, takeTurns } from './table.ts'

const BYTES = 10_000_000
const MOST_FALSE_HITS_PER_MB = 0.2
const VALUES = Array.from(
  { length: 200 },
  (_, at) => [`SERVICE_${at}_TOKEN`, drawn(`value ${at}`, 16 + (at % 49))] as const,
)
const ENV_FILE = VALUES.map(([name, value]) => `${name}=${value}\n`).join('')

function loaded(): Redactor {
  const redactor = new Redactor()
  for (const [name, value] of VALUES) redactor.keep(name, value)
  return redactor
}

async function lint(content: string): Promise<number> {
  const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] }
  const source = { content, filePath: 'output.txt', ext: '.txt', contentType: 'text' } as const
  return (await lintSource({ source, options: { config } })).messages.length
}

export async function redactionTimes(): Promise<Row[]> {
  const texts = sourceFiles(BYTES).map(({ text }) => text)
  const whole = texts.join('\n')
  const scratch = makeScratch()
  scratch.write({
    '.env': ENV_FILE,
    'all.txt': whole,
    '.secretlintrc.json': '{"rules":[{"id":"@secretlint/secretlint-rule-preset-recommend"}]}',
  })
  const run = (...args: string[]): unknown =>
    spawnSync(process.execPath, args, {
      cwd: scratch.project,
      env: { ...scratch.env, NODE_PATH: path.join(REPO, 'node_modules') },
      input: whole,
      maxBuffer: 2 ** 28,
    })
  const peerCli = fs.realpathSync(path.join(REPO, 'node_modules/.bin/secretlint'))
  const [byFile = 0, peerByFile = 0, atOnce = 0, peerAtOnce = 0, piped = 0, peerPiped = 0] = await takeTurns(
    [
      () => {
        const redactor = loaded()
        for (const text of texts) redactor.redact(text)
      },
      async () => {
        for (const text of texts) await lint(text)
      },
      () => loaded().redact(whole),
      () => lint(whole),
      () => run(JACKLINE, 'redact'),
      () => run(peerCli, '--stdinFileName=all.txt'),
    ],
    5,
  )
  const inMod = await timeInMod(scratch)
  scratch.remove()
  return [
    { name: `in process: ${texts.length} files`, ours: byFile, theirs: peerByFile, target: 0.5 },
    { name: 'in process: as one text', ours: atOnce, theirs: peerAtOnce, target: 0.5 },
    { name: 'in the mod: as one result', ours: inMod, theirs: peerAtOnce },
    { name: 'as a whole process, through a pipe', ours: piped, theirs: peerPiped, target: 0.5 },
  ]
}

/** The time that the mod adds to a call that prints it all, reading the saved output back included. */
async function timeInMod(scratch: ReturnType<typeof makeScratch>): Promise<number> {
  const timeWith = async (plugins: string[]): Promise<number> => {
    const moments: number[] = []
    const call = async (): Promise<{ tool: string; input: { command: string } }> => {
      moments.push(performance.now())
      return { tool: 'Bash', input: { command: 'cat all.txt' } }
    }
    await runHeadless({ scratch, plugins, replies: Array(4).fill(call), timeoutMs: 600_000 })
    return median(moments.slice(1).map((moment, at) => moment - (moments[at] as number)))
  }
  return (await timeWith([SECRET_GUARD])) - (await timeWith([]))
}

/** Nothing in published packages is taken to be a secret, so every hit counts as false. */
export async function falseHits(): Promise<void> {
  const texts = sourceFiles(BYTES).map(({ text }) => text)
  const redactor = loaded()
  let [ours, theirs] = [0, 0]
  for (const text of texts) {
    ours += redactor.find(text).length
    theirs += await lint(text)
  }
  const perMb = (hits: number): number => hits / (BYTES / 1e6)
  const isMet = perMb(ours) <= MOST_FALSE_HITS_PER_MB
  console.log(
    `\nFalse hits per MB: Jackline ${perMb(ours)}, secretlint ${perMb(theirs)}; target ${MOST_FALSE_HITS_PER_MB} ${isMet ? 'met' : 'MISSED'}`,
  )
  if (!isMet) process.exitCode = 1
}
