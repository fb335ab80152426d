// Completion scripts, written from the commands' own declarations, so that a Tab starts no process.

import { buildCommand, type CommandContext, type RouteMap } from '@stricli/core'
import { quote } from '../core/shell/quote.ts'
import { modNames } from '../install/build.ts'
import { described } from './help.ts'

interface Flag {
  readonly name: string
  readonly brief: string
  readonly takesValue: boolean
  readonly values: readonly string[]
}

interface Command {
  readonly name: string
  readonly brief: string
  readonly flags: readonly Flag[]
  /** Its arguments, where they are a few known words. */
  readonly words: readonly string[]
}

type Declared = Readonly<Record<string, { kind: string; brief: string; values?: readonly string[] }>>

const SCRIPTS = { bash, zsh, fish, powershell }
const SHELLS = Object.keys(SCRIPTS)

/** The routes are asked for late, since this command is one of them. */
export function completionsOf(routes: () => RouteMap<CommandContext>): ReturnType<typeof buildCommand> {
  return buildCommand({
    docs: {
      brief: "Print a script that completes jackline's commands in your shell",
      fullDescription: described("Prints a completion script. Put one of these lines in your shell's start-up file.", [
        'eval "$(jackline completions bash)"',
        'eval "$(jackline completions zsh)"',
        'jackline completions fish | source',
        'jackline completions powershell | Out-String | Invoke-Expression',
      ]),
    },
    parameters: {
      positional: { kind: 'tuple', parameters: [{ parse: String, brief: SHELLS.join(', '), placeholder: 'SHELL' }] },
    },
    func(_flags: object, shell: string): void {
      if (!SHELLS.includes(shell)) throw new Error(`there are completions for ${SHELLS.join(', ')}, but not ${shell}`)
      process.stdout.write(`${SCRIPTS[shell as keyof typeof SCRIPTS](commandsOf(routes()))}\n`)
    },
  })
}

function commandsOf(routes: RouteMap<CommandContext>): Command[] {
  const words: Record<string, string[]> = { install: modNames(), completions: SHELLS }
  return routes.getAllEntries().map(({ name: { original: name }, target }) => {
    const declared = ('parameters' in target ? (target.parameters.flags ?? {}) : {}) as Declared
    const flags = Object.entries({ ...declared, help: { kind: 'boolean', brief: 'Show help' } } as Declared).map(
      ([key, { kind, brief, values = [] }]) => ({
        name: `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
        brief,
        takesValue: kind !== 'boolean',
        values,
      }),
    )
    return { name, brief: target.brief, flags, words: words[name] ?? [] }
  })
}

/** What may come next, by `command:previous word`. The first pattern that fits counts. No words means a file. */
function choicesOf(commands: readonly Command[]): [pattern: string, words: string][] {
  return [
    [':*', [...commands.map(({ name }) => name), '--help', '--version'].join(' ')],
    ...commands.flatMap(({ name, flags, words }): [string, string][] => [
      ...flags
        .filter(({ takesValue }) => takesValue)
        .map((flag): [string, string] => [`${name}:${flag.name}`, flag.values.join(' ')]),
      [`${name}:*`, [...words, ...flags.map((flag) => flag.name)].join(' ')],
    ]),
  ]
}

function casesOf(commands: readonly Command[]): string {
  return choicesOf(commands)
    .map(([pattern, words]) => `    ${pattern}) choices='${words}' ;;`)
    .join('\n')
}

function bash(commands: readonly Command[]): string {
  return `_jackline() {
  local name= choices= word=\${COMP_WORDS[COMP_CWORD]}
  ((COMP_CWORD > 1)) && name=\${COMP_WORDS[1]}
  case $name:\${COMP_WORDS[COMP_CWORD - 1]} in
${casesOf(commands)}
  esac
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _jackline jackline`
}

function zsh(commands: readonly Command[]): string {
  return `_jackline() {
  local name= choices=
  ((CURRENT > 2)) && name=$words[2]
  case $name:\${words[CURRENT - 1]} in
${casesOf(commands)}
  esac
  compadd -- \${=choices} || _files
}
(($+functions[compdef])) || { autoload -Uz compinit && compinit }
compdef _jackline jackline`
}

function fish(commands: readonly Command[]): string {
  const lines = commands.flatMap(({ name, brief, flags, words }) => {
    const inCommand = `-n '__fish_seen_subcommand_from ${name}'`
    const valuesOf = ({ takesValue, values }: Flag): string =>
      values.length > 0 ? ` -x -a '${values.join(' ')}'` : takesValue ? ' -r' : ''
    return [
      `-n __fish_use_subcommand -f -a ${name} -d ${quote(brief)}`,
      ...(words.length > 0 ? [`${inCommand} -f -a '${words.join(' ')}'`] : []),
      ...flags.map((flag) => `${inCommand} -l ${flag.name.slice(2)}${valuesOf(flag)} -d ${quote(flag.brief)}`),
    ]
  })
  return lines.map((line) => `complete -c jackline ${line}`).join('\n')
}

function powershell(commands: readonly Command[]): string {
  return `Register-ArgumentCompleter -Native -CommandName jackline -ScriptBlock {
  param($word, $line, $cursor)
  $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $choices = switch -Wildcard ("$($before[1]):$($before[-1])") {
${choicesOf(commands)
  .map(([pattern, words]) => `    '${pattern}' { '${words}'; break }`)
  .join('\n')}
  }
  -split $choices | Where-Object { $_.StartsWith($word) }
}`
}
