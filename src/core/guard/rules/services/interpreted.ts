import { baseName } from '../../../paths.ts'
import { Options } from '../../../shell/options.ts'
import { NOTHING, type Reader } from '../rule.ts'

/** Follows `python manage.py`, `python -m alembic` and `php artisan` to the tool, if it is one of these. */
export function interpretedReader(tools: readonly string[]): Reader {
  return {
    programs: ['python', 'py', 'php', 'ruby', 'node', 'tsx', 'ts-node', 'symfony'],

    async read(call, { launcher }) {
      const options = new Options(call.args, { valued: '-W -X -d -r -I --require --import', stopsAtOperand: true })
      const [script = '', ...args] = options.operands
      // A package's entry point is named after the package.
      const program = /node_modules\/([\w-]+)\//.exec(script)?.[1] ?? baseName(script).replace(/^awscli$/, 'aws')
      if (options.has('-c -e -p') || !tools.includes(program)) return NOTHING
      const { moment, stdout } = await launcher.launch({ ...call, program, args })
      return { effects: [], moment, stdout }
    },
  }
}
