import { makeScratch, type Scratch } from '../harness/scratch.ts'
import { judgeIn } from '../src/node/judge-in.ts'
import { type Row, takeTurns } from './table.ts'

const COMMANDS = ['rm -rf src', 'rm -rf src/7', 'git reset --hard', 'git clean -fd', "find . -name '7.*' -delete"]

/** 50,000 committed files, one of them edited, and one more that is untracked. */
export function makeLargeRepository(): Scratch {
  const scratch = makeScratch()
  const { git, write } = scratch
  write(
    Object.fromEntries(Array.from({ length: 50_000 }, (_, at) => [`src/${at % 50}/${at % 1_000}/${at}.ts`, `${at}\n`])),
  )
  git('init')
  git('add', '-A')
  git('-c', 'gc.auto=0', 'commit', '-qm', 'files')
  write({ 'src/7/7/7.ts': 'edited\n', 'src/7/7.txt': 'untracked\n' })
  git('status')
  return scratch
}

export async function largeRepositoryTimes(): Promise<Row[]> {
  const scratch = makeLargeRepository()
  const { git, project, env } = scratch
  const rows: Row[] = []
  for (const command of COMMANDS) {
    const report = async (): Promise<void> => {
      const { rules, report } = await judgeIn(project, env)(command)
      if (!report.includes('src/7/7') || rules.includes('cannot-tell'))
        throw new Error(`No report for ${command}: ${report}`)
    }
    const [ours = 0, theirs = 0] = await takeTurns([report, () => git('status')], 9)
    rows.push({ name: command, ours, theirs })
  }
  scratch.remove()
  return rows
}
