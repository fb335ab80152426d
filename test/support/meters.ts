import fs from 'node:fs'
import path from 'node:path'

/** A reply's usage, as the API reports it. */
export function used(read, written, lifetime = '5m') {
  return {
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    cache_creation: {
      ephemeral_5m_input_tokens: lifetime === '5m' ? written : 0,
      ephemeral_1h_input_tokens: lifetime === '1h' ? written : 0,
    },
  }
}

/**
 * A mod that plays what a scripted model cannot: a subscription's limits, and time passing. It also keeps the toasts.
 * The file that `set` writes is read at each question, so a test can change it between requests.
 */
export function world(scratch, start = {}) {
  const folder = path.join(scratch.root, 'world')
  const [facts, toasts] = ['facts.json', 'toasts.json'].map((name) => path.join(scratch.root, name))
  const files = {
    '.claude-plugin/plugin.json': '{"name":"world"}',
    'hooks/hooks.json': '{"modules":["./register.js"]}',
    'hooks/register.js': `
      const shown = []
      async function facts($) { return JSON.parse(await $.fs.read(${JSON.stringify(facts)})) }
      export function register(on) {
        on('session.usage', async ($, event, next) => {
          const { usage = {}, isBroken } = await facts($)
          return isBroken ? { deny: 'no figures' } : { value: { ...(await next(event)).value, ...usage } }
        })
        on('clock.now', async ($) => ({ value: Date.now() + ((await facts($)).aheadMs ?? 0) }))
        on('session.compact', async ($, event, next) => {
          const { skip } = await facts($)
          return skip ? { skip } : next(event)
        })
        on('ui.toast', async ($, event, next) => {
          shown.push(event.text)
          await $.fs.write(${JSON.stringify(toasts)}, JSON.stringify(shown))
          return next(event)
        })
      }`,
  }
  scratch.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [path.join(folder, name), text])))
  const set = (given) => {
    fs.writeFileSync(`${facts}.new`, JSON.stringify(given))
    fs.renameSync(`${facts}.new`, facts)
  }
  set(start)
  return { folder, set, toasts: () => JSON.parse(scratch.read(toasts) || '[]') }
}

export function limit(kind, percentUsed, minutesToReset) {
  return { kind, percentUsed, resetsAt: new Date(Date.now() + minutesToReset * 60_000).toISOString() }
}
