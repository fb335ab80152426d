// What a one-liner or a heredoc in another language prints, as far as its text shows.

import { inlineCodeOf, tongueOf } from '../../shell/code/source.ts'
import type { Call } from '../../shell/world.ts'

const PRINTING =
  /(?:\b(?:p?print(?:_r|f|ln)?|puts|pp?|say|echo|var_dump)|console\.\w+|std(?:out|err)\.write)\b[ (]([^;\n]*)/g
const READING =
  /\b(?:open|readFile(?:Sync)?|readTextFile|Path|read(?:lines)?|file(?:_get_contents)?|require|dotenv_values|load_file)\s*\(?[^()"'\n]{0,40}(?:\w+\()?["']([^"'\n]+)["']/g
const ENVIRONMENT = String.raw`(?:os\.environ|process\.env|\bENV|\$_ENV|Deno\.env|Bun\.env|getenv)`
const VARIABLE = new RegExp(String.raw`${ENVIRONMENT}(?:\.(?:get|fetch))?\s*[.[({]\s*["']?([A-Za-z_]\w*)`, 'g')
const WHOLE_ENVIRONMENT = new RegExp(
  String.raw`${ENVIRONMENT}(?:\.(?:items|values|toObject|to_h|inspect|copy)\b|\s*(?:[),]|$))`,
)
const DEFAULT_ENV_FILE = /dotenv_values\(\)|dotenv['")]*\.config\(\)(?!\.error)/
/** These say whether there is a value, how long it is, or what it is called. */
const HARMLESS =
  /\b(?:len|bool|Boolean|isset|Object\.keys|list|sorted)\((?:[^()]|\([^()]*\))*\)|(?:!|typeof | in )[\w.[\]'"]+|[\w.[\]'"]+(?:\([^()]*\))?(?:\??\.(?:length|keys\(\)|size)| ?\? | ?[!=]==? | is (?:not )?None|\.split\([^()]*\)\[0\]|\[:[1-6]\]|\??\.slice\(0, ?[1-6]\))| if [^,]* else /g

export interface Printed {
  readonly files: readonly string[]
  readonly variables: readonly string[]
  readonly isEnvironment: boolean
  readonly isInput: boolean
}

/** Undefined unless the call runs code that is written out. */
export async function printedByCode(call: Call): Promise<Printed | undefined> {
  const { program, args } = call
  const inline = tongueOf(program) && (await inlineCodeOf(call))
  if (!inline) return undefined
  const { isOnStdin } = inline
  const code = inline.text.slice(0, 50_000)
  const printsResult = tongueOf(program) === 'javascript' && args.some((arg) => /^(?:-pe?|--print)$/.test(arg))
  const lists = [...[...code.matchAll(PRINTING)].map(([, list = '']) => list), ...(printsResult ? [code] : [])].map(
    (list) =>
      list
        .slice(0, 500)
        .replace(/^Object\.keys\(.*/, '')
        .replace(HARMLESS, ' '),
  )
  const printsData = lists.some((list) => /[A-Za-z_]/.test(list.replace(/(?<!f)(["'])(?:(?!\1).)*\1/g, '')))
  const loopsOverEnvironment = new RegExp(String.raw`${ENVIRONMENT}\.(?:items|each)\b|entries\(process\.env`).test(code)
  const read = [...code.matchAll(READING)].filter(
    ({ 0: call, index }) => !/^, ?["'][wax]/.test(code.slice(index + call.length, index + call.length + 5)),
  )
  return {
    files: [
      ...(printsData ? read.map(([, path = '']) => path) : []),
      ...(lists.some((list) => DEFAULT_ENV_FILE.test(list)) ? ['.env'] : []),
    ],
    variables: lists.flatMap((list) => [...list.matchAll(VARIABLE)].map(([, name = '']) => name)),
    isEnvironment: lists.some((list) => WHOLE_ENVIRONMENT.test(list)) || (loopsOverEnvironment && printsData),
    isInput: printsData && !isOnStdin,
  }
}
