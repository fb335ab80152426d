export interface Row {
  name: string
  /** Unless given, milliseconds. */
  unit?: string
  ours: number
  theirs: number
  /** The largest acceptable ratio. */
  target?: number | undefined
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

/** The median time of each job, over rounds in which all take a turn and each in turn goes first. */
export async function takeTurns(jobs: readonly (() => unknown)[], rounds: number): Promise<number[]> {
  const times = jobs.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const offset of jobs.keys()) {
      const at = (round + offset) % jobs.length
      const start = performance.now()
      await jobs[at]?.()
      times[at]?.push(performance.now() - start)
    }
  }
  return times.map(median)
}

export function printTable(title: string, peer: string, rows: readonly Row[]): void {
  const line = (name: string, ...cells: string[]): void =>
    console.log(`  ${name.padEnd(48)}${cells.map((cell) => cell.padStart(15)).join('')}`)
  console.log(`\n${title}`)
  line('', 'Jackline', peer, 'ratio', 'target')
  for (const { name, ours, theirs, target, unit = 'ms' } of rows) {
    const verdict = target === undefined ? '' : `${target} ${ours / theirs <= target ? 'met' : 'MISSED'}`
    line(
      name,
      ...[ours, theirs].map((value) => `${value.toFixed(value < 1 ? 3 : 1)} ${unit}`),
      (ours / theirs).toFixed(2),
      verdict,
    )
  }
}
