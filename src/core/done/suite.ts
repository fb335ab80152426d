// The project's tests: how they are run, how many there are, and whether a run took in all of them.

import type { Host } from '../host.ts'
import { ancestorsOf, below, child, isWithin, parentOf, resolveFrom } from '../paths.ts'
import { plainMatcherOf } from '../shell/pattern.ts'
import { commandLine } from '../shell/quote.ts'
import { withoutMarks } from '../shell/unknown.ts'
import { isTestFile } from './code-files.ts'
import type { TestStep } from './line/walk.ts'
import type { Tree } from './tree.ts'

/** Counted in the test files, since some runners print no counts. */
export interface Census {
  readonly tests: number
  /** Marks that skip a test, or focus on one and so skip the others. */
  readonly marks: number
}

const TEST_GLOBS = ['*test*', '*Test*', '*spec*', '*.rs']
const DEFINITION = String.raw`^\s*((async )?def test|func Test|x?(it|test)(\.[a-z]+)?[( ]|#\[(tokio::)?test|@Test|\[(Fact|Test))`
const MARK = String.raw`(it|test|describe|suite)\.(skip|only|todo)|^\s*(x(it|test|describe)|f(it|describe))[( ]|(skip|only|todo): *true|mark\.(skip|xfail)|(unittest|pytest)\.skip|skipTest|t\.[Ss]kip|#\[ignore|@(Disabled|Ignore)`
const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }
const GOALS = ['test', 'tests', 'check', 'verify']

/** A manifest, its command, and the test files without which that would run nothing. */
const CONVENTIONS: readonly (readonly [manifest: RegExp, command: string, tests: RegExp])[] = [
  [/^go\.mod$/, 'go test ./...', /\.go$/],
  [/^uv\.lock$/, 'uv run pytest', /\.py$/],
  [/^poetry\.lock$/, 'poetry run pytest', /\.py$/],
  [/^manage\.py$/, 'python manage.py test', /\.py$/],
  [/^(?:pytest\.ini|pyproject\.toml|setup\.(?:py|cfg)|tox\.ini)$/, 'pytest', /\.py$/],
  [/^gradlew$/, './gradlew test', /\.(?:java|kt)$/],
  [/^build\.gradle/, 'gradle test', /\.(?:java|kt)$/],
  [/^pom\.xml$/, 'mvn test', /\.(?:java|kt)$/],
  [/\.(?:sln|csproj)$/, 'dotnet test', /\.cs$/],
  [/^Gemfile$/, 'bundle exec rspec', /_spec\.rb$/],
  [/^Rakefile$/, 'bundle exec rake test', /\.rb$/],
  [/^phpunit\.xml/, 'vendor/bin/phpunit', /\.php$/],
  [/^mix\.exs$/, 'mix test', /\.exs$/],
  [/^Package\.swift$/, 'swift test', /\.swift$/],
  [/^deno\.jsonc?$/, 'deno test', /\.[jt]s$/],
  [/^CMakeLists\.txt$/, 'ctest', /\.(?:c|cc|cpp)$/],
]

export async function censusOf(tree: Tree): Promise<Census> {
  const [tests, marks] = await Promise.all([tree.countLines(DEFINITION, TEST_GLOBS), tree.countLines(MARK, TEST_GLOBS)])
  return { tests, marks }
}

/** The words that narrowed a line's runs. Undefined if they took in the whole suite. */
export async function narrowingOf(runs: readonly TestStep[], tree: Tree): Promise<string | undefined> {
  if (runs.some(({ paths, filters }) => paths.length + filters.length === 0)) return undefined
  const words = withoutMarks([...new Set(runs.flatMap(({ paths, filters }) => [...paths, ...filters]))].join(' '))
  if (runs.some(({ filters }) => filters.length > 0)) return words
  const named = runs.flatMap(({ cwd, paths }) =>
    paths.map((path) =>
      resolveFrom(
        cwd,
        withoutMarks(path)
          .replace(/\/\.\.\.$/, '')
          .replaceAll('…', '*'),
      ),
    ),
  )
  const tests = (await tree.files()).filter(isTestFile).map((name) => child(tree.root, name))
  const isNamed = (test: string): boolean =>
    named.some((path) => isWithin(test, path) || plainMatcherOf(path.replace('**/', ''))(test))
  return tests.length > 0 && tests.every(isNamed) ? undefined : words
}

/** The command nearest to a changed file, as it would be typed in `cwd`. Undefined for a project with no tests. */
export async function testCommandFor(file: string, cwd: string, tree: Tree, host: Host): Promise<string | undefined> {
  const tests = (await tree.files()).filter(isTestFile)
  const folders = isWithin(file, tree.root)
    ? ancestorsOf(parentOf(file)).filter((folder) => isWithin(folder, tree.root))
    : [tree.root]
  for (const folder of folders) {
    const command = await commandIn(folder, tests, tree, host)
    if (command)
      return folder === cwd
        ? command
        : `${commandLine(['cd', isWithin(folder, cwd) ? below(folder, cwd) : folder])} && ${command}`
  }
  if (tests.some((test) => test.endsWith('.py'))) return 'pytest'
  return tests.some((test) => /\.[cm]?js$/.test(test)) ? 'node --test' : undefined
}

async function commandIn(
  folder: string,
  tests: readonly string[],
  tree: Tree,
  host: Host,
): Promise<string | undefined> {
  const names = (await host.stat(folder)) ? ((await host.list(folder)) ?? []).map(({ name }) => name) : []
  const textOf = async (wanted: RegExp): Promise<string> => {
    const name = names.find((one) => wanted.test(one))
    return name ? host.read(child(folder, name)) : ''
  }
  const script = testScriptIn(await textOf(/^package\.json$/))
  if (script) {
    let manager = 'npm'
    for (const [lockfile, name] of Object.entries(LOCKFILES)) {
      if (names.includes(lockfile) || (await host.stat(child(tree.root, lockfile)))) manager = name
    }
    return script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`
  }
  for (const [program, manifest] of [
    ['make', /^(?:GNUm|[Mm])akefile$/],
    ['just', /^\.?[Jj]ustfile$/],
  ] as const) {
    const text = await textOf(manifest)
    const goal = GOALS.find((name) => new RegExp(`^@?${name}(?: [^:\\n]*)?:(?!=)`, 'm').test(text))
    if (goal) return `${program} ${goal}`
  }
  if (names.includes('Cargo.toml') && (await censusOf(tree)).tests > 0) return 'cargo test'
  return CONVENTIONS.find(
    ([manifest, , kind]) => names.some((name) => manifest.test(name)) && tests.some((test) => kind.test(test)),
  )?.[1]
}

function testScriptIn(manifest: string): string | undefined {
  try {
    const scripts: Record<string, unknown> = JSON.parse(manifest.trim()).scripts ?? {}
    // `npm init` writes a test script that only complains.
    const real = Object.keys(scripts).filter((name) => !/^echo [^&;]*(?:&& exit \d)?$/.test(String(scripts[name])))
    return real.find((name) => name === 'test') ?? real.find((name) => /^test:(?!watch)/.test(name))
  } catch {
    return undefined
  }
}
