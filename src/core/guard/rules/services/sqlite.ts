import { isInTempFolder } from '../../places.ts'
import { NOTHING, type Rule } from '../rule.ts'
import { destroying, Invocation } from './invocation.ts'
import { sqlLoss } from './sql/script.ts'

const VALUED = /^--?(?:cmd|init|separator|newline|nullvalue|vfs|mmap|maxsize|c|s|f)$/

export const sqliteRule: Rule = {
  id: 'data.sqlite',
  programs: ['sqlite3', 'sqlite', 'duckdb'],
  loses: 'Tables and rows in a database file, which is judged and saved like any other file.',
  advice: 'Copy the file first, or add a `WHERE`.',
  holds: ["sqlite3 ~/app.db 'DROP TABLE users'", "echo 'DELETE FROM users;' | sqlite3 ~/app.db"],
  passes: ["sqlite3 :memory: 'DROP TABLE t'", "sqlite3 new.db 'DROP TABLE IF EXISTS t'", 'sqlite3 ~/app.db .tables'],

  async read(call, surroundings) {
    // Its options are whole words after one dash, which getopt would take for letters.
    const { args } = call
    const valuesOf = (flags: RegExp): string[] => args.filter((_, at) => flags.test(args[at - 1] ?? ''))
    const [file = '', ...texts] = args.filter((arg, at) => !/^--?[a-z]+$/.test(arg) && !VALUED.test(args[at - 1] ?? ''))
    const isReadOnly = args.some((arg) => /^--?(?:readonly|help|version)$/.test(arg))
    if (isReadOnly || /^$|:memory:|[?&]mode=(?:ro|memory)/.test(file)) return NOTHING

    const invocation = new Invocation(call, surroundings)
    const given = [...texts, ...valuesOf(/^-[cs]$/)]
    const paths = [...valuesOf(/^--?(?:init|f)$/), ...(given.length === 0 ? ['-'] : [])]
    const lost = await sqlLoss(invocation, 'sqlite', [...valuesOf(/^--?cmd$/), ...given], paths)
    if (!lost) return NOTHING
    const path = file.replace(/^file:(?:\/\/)?([^?]*).*/s, '$1')
    const safer = invocation.again([path, '.tables'])
    if (call.machine !== undefined && !isInTempFolder(path)) return destroying([`${lost}, in ${path}`], safer)
    return { effects: [{ kind: 'overwrite', path, followsLink: true }], safer }
  },
}
