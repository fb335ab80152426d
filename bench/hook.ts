import { makeProject } from '../harness/project.ts'
import { OUR_GUARD, OUR_HOOK, PEER_HOOK, refuses } from './peer.ts'
import { type Row, takeTurns } from './table.ts'

const CASES: { name: string; command: string; target?: number }[] = [
  { name: 'a plain command', command: 'npm run build', target: 0.25 },
  {
    name: 'a compound command',
    command: `cd src && grep -rn "app" . | sort | head -20; git log --oneline -5 2>&1`,
    target: 0.25,
  },
  { name: 'a write to a new file (asks the disk)', command: 'go test ./... > results.txt 2>&1' },
  { name: 'a delete that passes (asks git)', command: 'rm -rf dist' },
  { name: 'a held command, with its report', command: 'git reset --hard' },
  { name: 'a heredoc of 1 MB', command: `cat > data.csv <<'EOF'\n${'1,some text,2027\n'.repeat(60_000)}EOF` },
]

export async function hookTimes(): Promise<Row[]> {
  const scratch = makeProject()
  const rows: Row[] = []
  for (const { name, command, target } of CASES) {
    const programs = [[process.execPath, '-e', '0'], OUR_GUARD, OUR_HOOK, PEER_HOOK]
    const jobs = programs.map((program) => () => refuses(program, command, scratch))
    const [bare = 0, guard = 0, hook = 0, theirs = 0] = await takeTurns(jobs, target ? 100 : 30)
    for (const [part, ours] of Object.entries({ guard, hook }))
      rows.push({ name: `${part}: ${name}`, ours: ours - bare, theirs: theirs - bare, target })
  }
  scratch.remove()
  return rows
}
