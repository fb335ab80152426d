import { Options } from '../../../shell/options.ts'
import { plainMatcherOf } from '../../../shell/pattern.ts'
import { commandLine } from '../../../shell/quote.ts'
import type { Call } from '../../../shell/world.ts'
import { NOTHING, type Reader } from '../rule.ts'
import { nearestManifest } from './nearest.ts'
import { runPassages } from './run.ts'

const VALUED = '-C -w -F --prefix --dir --cwd --workspace --filter --loglevel'
const SHORTCUTS = /^(?:test|t|start|stop|restart)$/
/** Their own commands go before a script of the same name. */
const BUILT_IN =
  /^(?:i|install|ci|add|remove|rm|up|update|upgrade|list|ls|why|info|view|outdated|audit|publish|pack|link|init|create|config|store|cache|pm|exec|dlx|x|version)$/
const RUNS_SEVERAL = ['npm-run-all', 'run-s', 'run-p']

export const packageScripts: Reader = {
  programs: ['npm', 'pnpm', 'yarn', 'bun', 'node', ...RUNS_SEVERAL],

  async read(call, surroundings) {
    const wanted = scriptsNamed(call)
    const manifest = wanted && (await nearestManifest(['package.json'], wanted.folder, true, call, surroundings))
    if (!wanted || !manifest) return NOTHING
    const scripts = scriptsIn(manifest.text)
    const names = wanted.names.flatMap((name) =>
      name.includes('*') ? [...scripts.keys()].filter(plainMatcherOf(name)) : name,
    )
    const hasHooks = call.program !== 'node' && !call.args.includes('--ignore-scripts')
    const passages = names.flatMap((name) => {
      const own = scripts.get(name)
      if (own === undefined) return []
      const [before, after] = ['pre', 'post'].map((when) => (hasHooks ? scripts.get(when + name) : undefined))
      return [before, `${own} ${commandLine(wanted.args)}`, after].flatMap((text) => (text ? { text } : []))
    })
    if (passages.length === 0) return NOTHING
    const name = `the script ${names.join(', ')} of package.json`
    return runPassages(passages, { path: manifest.path, name, cwd: manifest.folder }, call, surroundings)
  },
}

function scriptsNamed({ program, args }: Call): { names: string[]; args: string[]; folder: string } | undefined {
  if (program === 'node') return args[0] === '--run' ? { names: args.slice(1, 2), args: [], folder: '.' } : undefined
  const options = new Options(args, { valued: VALUED })
  if (RUNS_SEVERAL.includes(program)) return { names: options.operands, args: [], folder: '.' }
  const [first = '', second] = options.operands
  const isRun = /^(?:run|run-script)$/.test(first)
  const isBare =
    program === 'npm'
      ? SHORTCUTS.test(first)
      : !BUILT_IN.test(first) && !(program === 'bun' && /^(?:test|build)$/.test(first))
  const name = isRun ? second : isBare ? first : undefined
  const workspace = options.value('-w -F --workspace --filter')
  // Which packages a name or `--recursive` selects is not followed.
  if (!name || options.has('-r --recursive --workspaces') || (workspace && !/^[\w.][^@]*\//.test(workspace)))
    return undefined
  const rest = args.slice(args.indexOf(name) + 1)
  return {
    names: [name === 't' ? 'test' : name],
    args:
      program === 'npm' && !rest.includes('--')
        ? options.operands.slice(isRun ? 2 : 1)
        : rest.slice(rest.indexOf('--') + 1),
    folder: workspace ?? options.value('-C --prefix --dir --cwd') ?? '.',
  }
}

function scriptsIn(manifest: string): Map<string, string> {
  try {
    const entries = Object.entries(JSON.parse(manifest).scripts ?? {})
    return new Map(entries.flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : [])))
  } catch {
    // The package manager fails on it too.
    return new Map()
  }
}
