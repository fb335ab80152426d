import { valuesSince } from '../chain.ts'
import { fileStream } from '../programs/input.ts'
import { joinStreams, type Stream, textStream, UNKNOWN_OUTPUT } from '../stream.ts'
import { anyOf } from '../unknown.ts'
import type { Site } from '../world.ts'
import { expandHeredoc, expandText, expandWords } from './expand.ts'
import type { Syntax } from './parse.ts'
import type { Scope } from './scope.ts'
import type { Outcome, State } from './state.ts'
import type { Expansion } from './substitute.ts'

const STDERR = '/dev/stderr'

/** Opens the redirects, which empties files before anything runs, then runs the command with them in place. */
export async function withRedirects(
  redirects: readonly Syntax.Redirection[],
  expansion: Expansion,
  site: Site,
  run: (state: State, scope: Scope) => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const { scope } = expansion
  if (redirects.length === 0) return run(expansion.state, scope)
  const { world } = scope
  let { stdin } = scope
  let { moment } = expansion.state
  let stdoutPath: string | undefined

  for (const redirect of redirects) {
    const descriptor =
      redirect.descriptor && (redirect.descriptor.type === 'FileDescriptor' ? redirect.descriptor.value : -1)
    if (redirect.type !== 'Redirect' || redirect.operator[0] === '<') {
      const input = await inputOf(redirect, expansion, { ...site, moment })
      if (!descriptor) stdin = input
      continue
    }
    const path = await targetOf(redirect, expansion)
    const isStdout = (descriptor ?? 1) === 1
    if (path === '/dev/null' || (redirect.operator === '>&' && /^(\d+-?|-)$/.test(path))) {
      if (isStdout && path !== '1') stdoutPath = path === '2' ? STDERR : '/dev/null'
      continue
    }
    const isProtected = expansion.state.options.has('noclobber') && redirect.operator !== '>|'
    const isRewrite = expansion.sources.includes(world.filesAt(site).absolute(path))
    const isEmptied = !redirect.operator.endsWith('>>') && !isProtected && !isRewrite
    if (isEmptied) moment = await world.truncate({ ...site, moment }, path)
    if (isStdout) stdoutPath = path
    else moment = await world.append({ ...site, moment }, path, UNKNOWN_OUTPUT)
  }

  const start = { ...expansion.state, moment }
  if (stdoutPath === undefined) return run(start, { ...scope, stdin })
  if (stdoutPath === '/dev/null' || stdoutPath === STDERR) {
    return run(start, { ...scope, stdin, isCaptured: false, isSilenced: stdoutPath !== STDERR })
  }
  const outcomes: Outcome[] = []
  for (const outcome of await run({ ...start, printed: undefined }, { ...scope, stdin, isCaptured: true })) {
    const content = joinStreams(valuesSince(outcome.state.printed, undefined))
    const written = await world.append({ ...site, moment: outcome.state.moment }, stdoutPath, content)
    outcomes.push({ ...outcome, state: { ...outcome.state, moment: written, printed: start.printed } })
  }
  return outcomes
}

async function targetOf({ target }: Syntax.Redirect, expansion: Expansion): Promise<string> {
  const words = target ? await expandWords([target], expansion) : []
  return words.length === 0 ? '' : anyOf(words)
}

async function inputOf(redirect: Syntax.Redirection, expansion: Expansion, site: Site): Promise<Stream> {
  if (redirect.type === 'HereDoc') return textStream(expandHeredoc(redirect, expansion))
  if (redirect.type === 'HereString') {
    return textStream(`${redirect.target ? expandText(redirect.target, expansion) : ''}\n`)
  }
  if (redirect.operator === '<&') return UNKNOWN_OUTPUT
  const path = await targetOf(redirect, expansion)
  return expansion.pipes.get(path) ?? fileStream(path, expansion.scope.world.filesAt(site))
}
