import { Options } from '../options.ts'
import { decodeEscapes, quote, splitQuoted } from '../quote.ts'
import { joinStreams, recordsOf, type Stream } from '../stream.ts'
import { ANY } from '../unknown.ts'
import type { Call, Launcher, Result } from '../world.ts'
import { launchEach } from './each.ts'
import { inputOf } from './input.ts'

const VALUED = '-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars'

export async function xargs(call: Call, launcher: Launcher): Promise<Result> {
  const options = new Options(call.args, { valued: VALUED, attached: '-e -i -l', stopsAtOperand: true })
  const words = options.operands.length > 0 ? options.operands : ['echo']
  const placeholder = options.value('-I -J -i --replace') ?? (options.has('-i --replace') ? '{}' : undefined)
  const delimiter = options.has('-0 --null') ? '\0' : options.value('-d --delimiter')
  const { text, isExact } = await inputOf(call, options.values('-a --arg-file'), launcher.world).read()

  let items: string[]
  if (delimiter) items = recordsOf(text, decodeEscapes(delimiter))
  else if (placeholder) items = recordsOf(text).flatMap((line) => (line.trim() ? splitQuoted(line).join(' ') : []))
  else if (options.has('-L')) items = recordsOf(text).filter((line) => line.trim())
  else items = splitQuoted(text)

  const perCommand = placeholder ? 1 : Number(options.value('-n -L --max-args')) || items.length
  const commands: { words: string[] }[] = []
  for (let at = 0; at < items.length; at += perCommand) {
    const taken = items.slice(at, at + perCommand)
    const batch = options.has('-L') && !delimiter && !placeholder ? taken.flatMap(splitQuoted) : taken
    const filled = placeholder
      ? words.map((word) => word.replaceAll(placeholder, () => batch[0] ?? ''))
      : [...words, ...batch]
    commands.push({ words: filled })
  }
  // With no input, GNU xargs still runs the command once.
  if (items.length === 0 && !placeholder && !options.has('-r --no-run-if-empty')) commands.push({ words })
  const result = await launchEach(commands, call, launcher)
  return isExact ? result : { ...result, moment: call.moment, stdout: joinStreams([result.stdout], false) }
}

/** GNU parallel: like `xargs -I{}`, but through a shell. */
export async function parallel(call: Call, launcher: Launcher): Promise<Result> {
  const options = new Options(call.args, {
    valued: '-j -n -N -P -a -d -L --jobs --max-args --halt --joblog --timeout --delay --retries --colsep --results',
    stopsAtOperand: true,
  })
  const listAt = options.operands.indexOf(':::')
  const template = (listAt < 0 ? options.operands : options.operands.slice(0, listAt)).join(' ')
  const piped = async (): Promise<string[]> =>
    recordsOf(
      (await inputOf(call, options.values('-a'), launcher.world).read()).text,
      options.has('-0 --null') ? '\0' : '\n',
    )
  const items = listAt < 0 ? await piped() : options.operands.slice(listAt + 1)
  const printed: Stream[] = []
  for (const item of options.has('--dry-run') ? [] : items) {
    const filled = template.replace(/\{[./#%\d]*\}/g, (slot) => (slot === '{}' ? quote(item) : ANY))
    const script = template === '' ? item : filled === template ? `${template} ${quote(item)}` : filled
    printed.push((await launcher.runScript(script, call, ['sh'])).stdout)
  }
  return { status: 'either', stdout: joinStreams(printed), moment: call.moment }
}
