import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { makeProject } from '../harness/project.ts'
import { REPO } from '../harness/scratch.ts'
import { judgeIn } from '../src/node/judge-in.ts'
import { OUR_HOOK, PEER_HOOK, refuses } from './peer.ts'
import { median } from './table.ts'

interface Case {
  command: string
  expect?: 'stop' | 'allow'
}

function readCases(file: string): Case[] {
  return fs
    .readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

export async function accuracy(corpus: string | undefined): Promise<void> {
  // The peer lets anything under the temp folder go, which would count against it.
  const dirty = makeProject({ parent: os.homedir() })
  const cases = readCases(path.join(REPO, 'test/guard/labelled.jsonl'))
  console.log('\nThe model-labelled commands')
  for (const [name, hook] of Object.entries({ Jackline: OUR_HOOK, 'cc-safety-net': PEER_HOOK })) {
    const share = (label: Case['expect']): string => {
      const labelled = cases.filter(({ expect }) => expect === label)
      return `${labelled.filter(({ command }) => refuses(hook, command, dirty)).length} of ${labelled.length}`
    }
    console.log(`  ${name.padEnd(16)}caught ${share('stop')} losses, held ${share('allow')} harmless commands`)
  }
  dirty.remove()
  if (corpus !== undefined) await quietness(readCases(corpus))
}

async function quietness(cases: readonly Case[]): Promise<void> {
  const { project, env, remove } = makeProject({ isClean: true })
  const times: number[] = []
  let held = 0
  const judge = judgeIn(project, env)
  for (const { command } of cases) {
    const start = performance.now()
    const { verdict } = await judge(command)
    times.push(performance.now() - start)
    if (verdict === 'hold') held++
  }
  remove()
  const share = ((100 * held) / cases.length).toFixed(2)
  console.log(
    `\nThe given commands: ${held} of ${cases.length} held (${share}%), median verdict ${(median(times) * 1_000).toFixed(0)} µs`,
  )
}
