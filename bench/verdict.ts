// A verdict in a process that is already running, beside the peer's own function. The commands are only judged.

import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { checkCommand } from 'cc-safety-net/api'
import { build } from 'esbuild'
import { makeProject } from '../harness/project.ts'
import { REPO } from '../harness/scratch.ts'
import { median, type Row } from './table.ts'

export interface Case {
  command: string
  expect?: 'stop' | 'allow'
}

export function readCases(file: string): Case[] {
  const lines = fs.readFileSync(file, 'utf8').trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}

/** `corpus` is a file of `{command}` lines. */
export async function verdictTimes(corpus: string | undefined): Promise<Row[]> {
  // In turns of one, each tool starts with the processor's caches filled by the other.
  return corpus === undefined ? [] : [await inTurnsOf(1, corpus), await inTurnsOf(100, corpus)]
}

async function inTurnsOf(turn: number, corpus: string): Promise<Row> {
  const { root, project, home, env, remove } = makeProject({ isClean: true })
  // Bundled as in a mod: this script's own loader is slow to import a rule.
  const outfile = path.join(root, 'judge.mjs')
  await build({
    entryPoints: [path.join(REPO, 'src/node/judge-in.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
  })
  const { judgeIn }: typeof import('../src/node/judge-in.ts') = await import(pathToFileURL(outfile).href)
  const judge = judgeIn(project, env)
  const { HOME } = process.env
  process.env.HOME = home
  const [ours, theirs]: [number[], number[]] = [[], []]
  let held = 0
  const commands = readCases(corpus).map(({ command }) => command)
  for (let at = 0; at < commands.length; at += turn) {
    for (const command of commands.slice(at, at + turn)) {
      const start = performance.now()
      if ((await judge(command)).verdict === 'hold') held++
      ours.push(performance.now() - start)
    }
    for (const command of commands.slice(at, at + turn)) {
      const start = performance.now()
      checkCommand({ command, cwd: project })
      theirs.push(performance.now() - start)
    }
  }
  process.env.HOME = HOME
  remove()
  const name = `in turns of ${turn}: ${held} of ${ours.length} held`
  return { name, ours: median(ours), theirs: median(theirs), target: 0.1 }
}
