// What a tool can make again.

import { baseName, below, child, isWithin, namesOf, parentOf } from '../../paths.ts'
import type { Disk } from '../disk.ts'

/** Only a tool ever makes a folder with one of these names. */
const TOOL_FOLDER =
  /^(?:node_modules|bower_components|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:tox|nox|hypothesis|turbo|next|nuxt|svelte-kit|parcel-cache|sass-cache|nyc_output|dart_tool|zig-cache|docusaurus|gocache|pnpm-store|vite|angular)|.+\.egg-info|CMakeFiles|DerivedData)$/

const JS = /^(?:package\.json|deno\.jsonc?)$/
const PYTHON = /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|Pipfile)$/
const JVM = /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|build\.sbt)$/
const NATIVE = /^(?:CMakeLists\.txt|meson\.build|Makefile|pubspec\.yaml)$/
const DOTNET = /\.(?:cs|fs|vb)proj$/

/** A folder with one of these names is a tool's if git ignores it, or if one of these manifests is beside it. */
const BUILD_FOLDERS = new Map<string, readonly RegExp[]>(
  Object.entries({
    'dist build': [JS, PYTHON, JVM, NATIVE],
    'out .output .cache .astro .expo coverage storybook-static playwright-report test-results': [JS],
    'target .gradle': [/^Cargo\.toml$/, JVM],
    vendor: [/^(?:go\.mod|composer\.json)$/],
    '.venv venv htmlcov .eggs': [PYTHON],
    'bin obj': [DOTNET],
    '_build deps': [/^(?:mix\.exs|dune-project|rebar\.config)$/],
    Pods: [/^Podfile$/],
    '.build': [/^Package\.swift$/],
    '.terraform': [/\.tf$/],
    'zig-out': [/^build\.zig$/],
    '_site site': [/^(?:_config\.yml|mkdocs\.yml)$/],
    'lib esm cjs generated gen __generated__ cache caches tmp temp .tmp .temp log logs .vercel .netlify .serverless .nx .stack-work':
      [],
  }).flatMap(([names, manifests]) => names.split(' ').map((name): [string, readonly RegExp[]] => [name, manifests])),
)
const BUILD_VARIANT = /^(?:cmake-build|build|dist|bazel)[-_.][\w.-]+$|^\.[\w-]+[-_]cache$/

const VENV_PART = /^(?:bin|lib(?:64)?|include|share|etc|man|scripts|pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock)$/i

const HOME_CACHE =
  /^(?:\.cache|\.npm|\.yarn\/(?:berry\/)?cache|\.bun\/install\/cache|\.cargo\/(?:registry|git)|\.gradle\/(?:caches|daemon|wrapper)|\.m2\/repository|\.nuget\/packages|\.local\/share\/pnpm\/store|go\/pkg\/mod|Library\/(?:Caches|Logs|pnpm\/store)|AppData\/Local\/npm-cache)(?:\/|$)/

const BYPRODUCT =
  /\.(?:log(?:\.\d+)?(?:\.gz)?|py[co]|o|class|tsbuildinfo|pid)$|^(?:\.DS_Store|Thumbs\.db|\.eslintcache|\.coverage|nohup\.out)$/
const IGNORED_BYPRODUCT =
  /\.(?:map|d\.ts|min\.(?:js|css)|so|dylib|dll|a|obj|exe|wasm|jar|whl|tgz|vsix|tmp|cache|lock|out|test|prof|lcov|sw[op])$|^(?:package-lock\.json|pnpm-lock\.yaml|coverage\.\w+|lcov\.info|junit\.xml)$/

const KEEPSAKE = /^\.env(?!.*\.(?:example|sample|template)$)(?:\.|$)|\.(?:db|sqlite3?|pem|key|tfstate)$/

/** Secrets and databases, which no build makes wherever they lie. */
export function isKeepsake(path: string): boolean {
  return KEEPSAKE.test(baseName(path))
}

export function isToolFolderName(name: string): boolean {
  return TOOL_FOLDER.test(name)
}

export function isBuildFolderName(name: string): boolean {
  return TOOL_FOLDER.test(name) || BUILD_FOLDERS.has(name) || BUILD_VARIANT.test(name)
}

/** People keep things in these too, so they are searched for secrets, databases and repositories. */
export function isCatchAllFolderName(name: string): boolean {
  return /^\.?te?mp$/.test(name)
}

/** Names that mean output even with a tracked `.gitkeep` inside. */
export function isOutputFolderName(name: string): boolean {
  return /^(?:dist|build|out|target|coverage|generated|\.?cache|te?mp|logs?)$/.test(name)
}

export function isByproduct(path: string, isIgnored: boolean): boolean {
  return !isKeepsake(path) && (BYPRODUCT.test(baseName(path)) || (isIgnored && IGNORED_BYPRODUCT.test(baseName(path))))
}

export function isHomeCache(path: string, home: string | undefined): boolean {
  return home !== undefined && isWithin(path, home) && HOME_CACHE.test(below(path, home))
}

/** For a path that cannot be looked at. */
export function looksReplaceable(path: string): boolean {
  const isOutput = (name: string): boolean =>
    isToolFolderName(name) || /^(?:dist|build|target|coverage|\.cache)$/.test(name)
  return !isKeepsake(path) && (namesOf(path).some(isOutput) || isByproduct(path, false))
}

/** Whether a folder with no tracked files is made by a tool. */
export async function isBuildFolder(path: string, isIgnored: boolean, disk: Disk): Promise<boolean> {
  const name = baseName(path)
  if (TOOL_FOLDER.test(name) || (isIgnored && isBuildFolderName(name))) return true
  const manifests = BUILD_FOLDERS.get(name) ?? []
  const siblings = manifests.length > 0 ? ((await disk.list(parentOf(path))) ?? []) : []
  if (siblings.some((sibling) => manifests.some((manifest) => manifest.test(sibling.name)))) return true
  return isMarkedByTool(path, disk)
}

/** Some tools leave a file that claims the folder. They also run in source folders, which is told by what else is there. */
export async function isMarkedByTool(path: string, disk: Disk): Promise<boolean> {
  const [venv, cache, cmake] = await Promise.all(
    ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt'].map((mark) => disk.stat(child(path, mark))),
  )
  if (!venv && !cache && !cmake) return false
  const names = ((await disk.list(path)) ?? []).map(({ name }) => name)
  return venv
    ? names.every((name) => VENV_PART.test(name))
    : !names.includes('CMakeLists.txt') && !names.includes('.git')
}
