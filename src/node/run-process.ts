import type { RunOptions, RunResult } from '../core/host.ts'

export async function runProcess(
  [program = '', ...args]: readonly string[],
  { cwd, env, stdin, timeoutMs }: Omit<RunOptions, 'env'> & { env: NodeJS.ProcessEnv },
): Promise<RunResult> {
  // Loaded on first use: most hook calls start no process, and this module alone would double their time.
  const { spawn } = await import('node:child_process')
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env,
      windowsHide: true,
      stdio: [stdin ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    })
    const stdout: Buffer[] = []
    const stderr: Buffer[] = []
    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      // Its own children may hold the pipes open.
      for (const stream of child.stdio) stream?.destroy()
      reject(new Error(`${program} timed out`))
    }, timeoutMs)
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk))
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk))
    // A program that exits before it has read its input says why through its exit code.
    child.stdin?.on('error', () => {}).end(stdin)
    child.on('error', (error) => {
      clearTimeout(timer)
      reject(error)
    })
    child.on('close', (code) => {
      clearTimeout(timer)
      resolve({
        exitCode: code ?? 128,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      })
    })
  })
}
