// Which programs run tests, and which of their arguments leave a part of the suite out.

import { Options } from '../../shell/options.ts'

export interface Selection {
  readonly paths: readonly string[]
  /** Options that pick tests by name, tag or package, with their values. */
  readonly filters: readonly string[]
}

interface Runner {
  /** Matches the program and its arguments, up to where the selection starts. */
  readonly start: RegExp
  readonly filters?: string
  readonly valued?: string
}

const JS_FILTERS =
  '-t -g --grep --fgrep --testNamePattern --test-name-pattern --test-skip-pattern --testPathPattern --testPathPatterns --shard --project --filter'
const JS_VALUED =
  '-c -r -R --config --reporter --reporters --require --import --loader --timeout --maxWorkers --root --rootDir --dir --pool --environment --env --env-file --test-reporter --test-reporter-destination --outputFile --testTimeout --retry --workers --ui'
const ANY_RUNNER: Required<Omit<Runner, 'start'>> = { filters: `-k -run ${JS_FILTERS}`, valued: JS_VALUED }

const RUNNERS: readonly Runner[] = [
  {
    start: /^(?:(?:python[\d.]*|py|coverage run)(?: -\S+(?: dev| error)?)*? -m )?(?:pytest|py\.test)/,
    filters: '-k -m --deselect --ignore',
    valued: '-c -n -o -p -r -W --tb --cov --cov-report --maxfail --rootdir --timeout --durations --junitxml --color',
  },
  {
    start: /^(?:python[\d.]*|py|coverage run)(?: -\S+)*? -m (?:unittest(?: discover)?|nose2)/,
    filters: '-k',
    valued: '-s -p -t',
  },
  { start: /^(?:python[\d.]* (?:\S*\/)?)?manage\.py test/, filters: '-k --tag', valued: '--settings --parallel' },
  { start: /^(?:python[\d.]* -m )?(?:tox|nox)/, valued: '-e -s -c' },
  { start: /^(?:node|tsx)(?= (?:\S+ )*--test(?: |$))/, ...ANY_RUNNER },
  { start: /^(?:vitest(?! (?:list|bench|init))(?: run)?|jest|mocha|ava|jasmine|tap|bats)/, ...ANY_RUNNER },
  { start: /^(?:bun|deno|playwright|ng|react-scripts|claude plugin) test/, ...ANY_RUNNER },
  {
    start: /^(?:go test|gotestsum)/,
    filters: '--run --skip',
    valued: '--count --timeout --tags --coverprofile --coverpkg --covermode --parallel --format -p',
  },
  {
    start: /^cargo(?: \+\S+)?(?: --?[a-z]+)* (?:test|t|nextest run)/,
    filters: '-p -E --package --test --skip',
    valued: '-j -F --features --manifest-path --target --profile --test-threads --color',
  },
  {
    start: /^(?:rspec|rails test|rake (?:test|spec)|mix test)/,
    filters: '-e -n -t --example --tag --only',
    valued: '-f --format --seed',
  },
  {
    start: /^(?:(?:php (?:\S*\/)?)?(?:phpunit|pest|artisan test)|composer test)/,
    filters: '--filter --group --testsuite',
    valued: '-c --configuration',
  },
  { start: /^(?:swift|dart|flutter|zig build) test/, filters: '--filter --name', valued: '-c' },
]

/** Their operands are goals and projects, so only an option narrows them. */
const BUILD_TOOLS: readonly (readonly [start: RegExp, filter: RegExp])[] = [
  [/^mvnw? (?:\S+ )*(?:test|verify)(?: |$)/, /-Dtest=\S+|-pl \S+/g],
  [/^gradlew?(?:\.bat)? (?:\S+ )*(?<!-x )(?:\S*:)?(?:test|check)(?: |$)/, /--tests[ =]\S+/g],
  [/^dotnet test(?: |$)/, /--filter[ =]\S+/g],
  [/^ctest(?: |$)/, /(?<= )(?:-[RELI]|--tests-regex) \S+/g],
  [/^(?:turbo|nx|lerna)(?: run| run-many -t)? test(?: |$)/, /--(?:filter|scope)[ =]\S+/g],
]

const RUNS_NOTHING =
  /^(?:--help|-h|--version|--collect-only|--co|--fixtures|--listTests|--list|-list|--list-tests|--showConfig|--no-run|--dry-run|--show-only|-DskipTests(?:=true)?)$/
const PART_FLAG = /^(?:--lf|--last-failed|--onlyChanged|--changed|--test-only|--only-failures|--failed|--doc)$/
const WHOLE_SUITE = /^(?:\.\/)?(?:\.?|\.\.\.|(?:tests?|specs?|__tests__|src)(?:\/\.\.\.)?)\/?$|^\d+$/

export function runsNothing(args: readonly string[]): boolean {
  return args.some((arg) => RUNS_NOTHING.test(arg))
}

/** Undefined for a program that is no test runner. */
export function runnerSelection(program: string, args: readonly string[]): Selection | undefined {
  const line = [program, ...args.map((arg) => arg.replace(/\s/g, '_'))].join(' ').slice(0, 2_000)
  // Compiling them all would take a hook longer than the rest of the line does.
  const startIn = (start: RegExp): string | undefined =>
    start.source.includes(program.split('.')[0]?.slice(0, 3) ?? '') ? start.exec(line)?.[0] : undefined
  for (const runner of RUNNERS) {
    const start = startIn(runner.start)
    if (start === undefined || (line[start.length] ?? ' ') !== ' ') continue
    const rest = args.slice(start.split(' ').length - 1)
    // Go spells its long options with one dash.
    return selectionIn(program === 'go' ? rest.map((arg) => arg.replace(/^-(?=\w\w)/, '--')) : rest, runner)
  }
  const [, filter] = BUILD_TOOLS.find(([start]) => startIn(start)) ?? []
  return filter && { paths: [], filters: line.match(filter) ?? [] }
}

export function selectionIn(
  args: readonly string[],
  { filters = '', valued = '' }: Omit<Runner, 'start'> = ANY_RUNNER,
): Selection {
  const words = args.filter((arg) => arg !== '--')
  const options = new Options(words, { valued: `${filters} ${valued}` })
  // Runners take no shortened options, so `--test` is not `--testNamePattern`.
  const given = filters.split(' ').filter((name) => name !== '' && words.some((word) => word.split('=')[0] === name))
  return {
    paths: options.operands.filter((path) => !WHOLE_SUITE.test(path)),
    filters: [
      ...given.map((name) => `${name} ${options.value(name)}`),
      ...words.filter((word) => PART_FLAG.test(word)),
    ],
  }
}
