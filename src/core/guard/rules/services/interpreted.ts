import { baseName } from '../../../paths.ts'
import { Options } from '../../../shell/options.ts'
import { NOTHING, type Reader } from '../rule.ts'

/** Follows `python manage.py`, `python -m alembic` and `php artisan` to the tool, if a service's rule reads that. */
export const interpreted: Reader = {
  programs: ['python', 'py', 'php', 'ruby', 'node', 'tsx', 'ts-node', 'symfony'],

  async read(call, { launcher, isServiceTool }) {
    const options = new Options(call.args, { valued: '-W -X -d -r -I --require --import', stopsAtOperand: true })
    const [script = '', ...args] = options.operands
    // A package's entry point is named after the package.
    const program = /node_modules\/([\w-]+)\//.exec(script)?.[1] ?? baseName(script).replace(/^awscli$/, 'aws')
    if (options.has('-c -e -p') || !isServiceTool?.(program)) return NOTHING
    const { moment, stdout } = await launcher.launch({ ...call, program, args })
    return { effects: [], moment, stdout }
  },
}
