// Which files a test run could say something about, by their paths from the project's root.

const NOT_CODE =
  /\.(?:log|out|tmp|bak|orig|rej|swp|pid|pyc|png|jpe?g|gif|ico|webp|pdf|tsbuildinfo)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|\.(?:git\w+|env(?:\.[\w.]+)?|coverage|DS_Store))$/i
const GENERATED =
  /(?:^|\/)(?:\.git|\.claude|node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.?venv|\.tox|\.nyc_output)(?:\/|$)|^(?:coverage|htmlcov|target|dist)(?:\/|$)/
const TEST_FILE =
  /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test[_-][^/]*|tests?)\.(?:py|[cm]?[jt]s|rb|sh|c|cpp)$|Tests?\.(?:java|kt|cs|php|swift)$|(?:^|\/)(?:tests?|__tests__)\/[^/]*\.(?:[cm]?[jt]sx?|rs|bats)$/

export function isGenerated(path: string): boolean {
  return GENERATED.test(path)
}

export function isCode(path: string, ignoredEndings: readonly string[]): boolean {
  const isIgnored = ignoredEndings.some((ending) => path.toLowerCase().endsWith(ending.toLowerCase()))
  return !isIgnored && !NOT_CODE.test(path) && !isGenerated(path)
}

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path) && !isGenerated(path)
}
