import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { ALL_MODS, CACHE_METER, CONTEXT_METER, JACKLINE, USAGE_BAR } from '../../harness/scratch.ts'
import { openScreen } from '../../harness/screen.ts'
import { isInstalled, project } from '../support/guard.ts'
import { limit, used, world } from '../support/meters.ts'

const OPUS = { ANTHROPIC_MODEL: 'claude-opus-5-5' }
const CALL = bash('true')

function sessionWith(mods, facts) {
  const scratch = project()
  const around = world(scratch, facts)
  return { around, session: { scratch, plugins: [...mods, around.folder], env: OPUS } }
}

function agent(word, more = {}) {
  return { tool: 'Agent', input: { description: `Survey ${word}`, prompt: word, run_in_background: false, ...more } }
}

/** A reply that first changes the world. */
function changing(change, reply) {
  return async () => {
    // The meters ask for the time beside the request, without holding it up.
    await sleep(300)
    change()
    return reply
  }
}

describe('cache-meter', () => {
  test('a pause of seven minutes on a five-minute cache is the cause, at the five-minute price', async () => {
    const { around, session } = sessionWith([CACHE_METER])
    const replies = [changing(() => around.set({ aheadMs: 7 * 60_000 }), CALL), CALL, 'Done.']
    await runHeadless({ ...session, replies, usages: [used(0, 160_000), used(0, 160_000), used(160_000, 50)] })
    // 160,000 tokens at $5 a million, less the $0.20 that reading them costs.
    expect(around.toasts()).toEqual(['Cache rebuilt: 160k tokens, extra cost USD 0.77. Cause: idle past the 5m TTL.'])
  })

  test("a subagent's first request is no rebuild, and a shorter lifetime is announced", async () => {
    const { around, session } = sessionWith([CACHE_METER])
    const usages = [used(0, 80_000, '1h'), used(0, 30_000), used(0, 30_000), used(80_000, 900), used(80_900, 5)]
    await runHeadless({ ...session, replies: [agent('ALPHA'), CALL], subagents: { ALPHA: [CALL, 'ok'] }, usages })
    expect(around.toasts()).toEqual([
      expect.stringMatching(/^A subagent's cache rebuilt: 30k tokens, extra cost USD 0\.14\. Cause: prompt prefix/),
      'The cache now lasts 5 minutes, where it lasted an hour.',
    ])
  })

  test("a model with no price is unpriced, until the user's policy prices it", async () => {
    const { around, session } = sessionWith([CACHE_METER])
    const usages = [used(0, 100_000, '1h'), used(0, 100_000, '1h'), used(100_000, 0)]
    const run = { ...session, env: { ANTHROPIC_MODEL: 'claude-opus-9' }, replies: [CALL, CALL], usages }
    await runHeadless(run)
    expect(around.toasts()).toEqual([expect.stringContaining('100k tokens, extra cost unpriced')])
    session.scratch.write({ '../.claude/agent-guard.toml': '[prices.claude-opus-9]\ninput = 10\noutput = 50\n' })
    await runHeadless(run)
    expect(around.toasts()).toEqual([expect.stringContaining('extra cost USD 1.90')])
  })

  test('a large cache is announced shortly before it expires, once', async () => {
    const { around, session } = sessionWith([CACHE_METER])
    const replies = [
      changing(() => around.set({ aheadMs: 270_000 }), bash('sleep 1')),
      changing(() => around.set({}), 'Done.'),
    ]
    await runHeadless({ ...session, replies, usages: [used(0, 200_000), used(200_000, 0)] })
    expect(around.toasts()).toEqual(['The cache expires in 1m. Rebuilding it: 200k tokens, extra cost USD 0.96.'])
  })
})

describe('usage-bar', () => {
  test('warns at 90% once for each window', async () => {
    const [first, second] = [limit('five_hour', 89.9, 130), limit('five_hour', 95, 290)]
    const { around, session } = sessionWith([USAGE_BAR], { usage: { rateLimits: [first] } })
    const at = (one) => changing(() => around.set({ usage: { rateLimits: [one] } }), CALL)
    const replies = [CALL, at({ ...first, percentUsed: 91 }), at({ ...first, percentUsed: 104 }), at(second), CALL]
    await runHeadless({ ...session, replies })
    expect(around.toasts()).toEqual([
      '⚠ 5-hour limit at 91%, resets in 2h10m',
      '⚠ 5-hour limit at 95%, resets in 4h50m',
    ])
  })

  test('past the cost limit, with nobody to ask, nothing more runs or is requested', async () => {
    const { session } = sessionWith([USAGE_BAR])
    const replies = [bash('touch one'), bash('touch two'), bash('touch three')]
    const run = await runHeadless({ ...session, options: { maxCostUsd: 1 }, replies, usages: [used(0, 120_000)] })
    expect(run.stdout).toMatch(
      /^jackline budget: stopped, because this conversation has cost \$1\.20, and the budget is \$1\.00.*Nobody/,
    )
    expect(run.requests).toHaveLength(2)
    expect(['one', 'three'].map(session.scratch.read)).toEqual(['', undefined])
  })

  test.each([
    ['an option', { maxCostUsd: 1, maxTotalAgents: -1 }, '', /^A budget is off: .*maxTotalAgents/],
    ['the policy', { maxCostUsd: 1 }, '[budget', /^No budget in a policy file applies: .*agent-guard\.toml, line 1/],
  ])('a mistake in %s is named once, and lifts no other budget', async (_, options, policy, toast) => {
    const { around, session } = sessionWith([USAGE_BAR])
    session.scratch.write({ '.claude/agent-guard.toml': policy })
    const run = await runHeadless({ ...session, options, replies: [CALL, CALL, CALL], usages: [used(0, 120_000)] })
    expect(run.stdout).toContain('jackline budget: stopped')
    expect(around.toasts()).toEqual([expect.stringMatching(toast)])
  })

  test('a budget outlasts a policy file that breaks during the conversation', async () => {
    const { around, session } = sessionWith([USAGE_BAR])
    const policy = (text) => session.scratch.write({ '.claude/agent-guard.toml': text })
    policy('[budget]\nmaxCostUsd = 2\n')
    const replies = [agent('ALPHA', { run_in_background: true }), 'Waiting.', CALL, CALL, CALL]
    const subagents = { ALPHA: [changing(() => policy('[budget'), 'ok')] }
    const usages = [used(0, 10), used(0, 10), used(0, 10), used(0, 700_000)]
    expect((await runHeadless({ ...session, replies, subagents, usages })).stdout).toContain('jackline budget: stopped')
    expect(around.toasts()).toEqual([expect.stringMatching(/^The budgets stay as they were: /)])
  })

  test("a subagent's spending counts, and stops the subagent too", async () => {
    const { session } = sessionWith([USAGE_BAR])
    session.scratch.write({ '.claude/agent-guard.toml': '[budget]\nmaxCostUsd = 2\n' })
    const subagents = { ALPHA: [CALL, bash('touch late'), 'ok'] }
    const usages = [used(0, 100), used(0, 700_000)]
    const run = await runHeadless({ ...session, replies: [agent('ALPHA'), bash('touch late')], subagents, usages })
    expect(run.stdout).toContain('jackline budget: stopped')
    expect({ requests: run.requests.length, late: session.scratch.read('late') }).toEqual({ requests: 2 })
  })

  test('past a share of a window, a message that would wake a subagent is refused', async () => {
    const { around, session } = sessionWith([USAGE_BAR])
    const spent = () => around.set({ usage: { rateLimits: [limit('seven_day', 51, 5_000)] } })
    const message = { tool: 'SendMessage', input: { to: 'worker', message: 'Carry on.', summary: 'Carry on' } }
    const replies = [agent('ALPHA', { name: 'worker' }), changing(spent, message)]
    const subagents = { ALPHA: ['ok', bash('touch woken')] }
    const args = ['--output-format', 'stream-json', '--verbose']
    const run = await runHeadless({ ...session, options: { maxWindowPercent: 50 }, replies, subagents, args })
    expect(run.stdout).toMatch(/"tool_result"[^\n]*51% of the 7-day limit is used, and the budget is 50%/)
    expect({ requests: run.requests.length, woken: session.scratch.read('woken') }).toEqual({ requests: 3 })
  })

  test("the total of subagents counts those of one message, and a subagent's own", async () => {
    const { session } = sessionWith([USAGE_BAR])
    const subagents = {
      ALPHA: [agent('DELTA'), 'ok'],
      BETA: ['ok'],
      GAMMA: [bash('touch more')],
      DELTA: [bash('touch more')],
    }
    const replies = [[agent('ALPHA'), agent('BETA'), agent('GAMMA')]]
    const { results } = await runHeadless({ ...session, options: { maxTotalAgents: 2 }, replies, subagents })
    expect(results.filter(({ text }) => text.includes('started 2 subagents, and the budget is 2'))).toHaveLength(2)
    expect(session.scratch.read('more')).toBeUndefined()
  })
})

test('when the host gives no figures, no meter disturbs a call', async () => {
  const { session } = sessionWith([USAGE_BAR, CACHE_METER, CONTEXT_METER], { isBroken: true })
  const run = await runHeadless({
    ...session,
    options: { maxCostUsd: 1 },
    replies: [bash('echo once >> ran; cat ran')],
  })
  expect(run).toMatchObject({ results: [{ text: 'once', isError: false }], stdout: 'Done.\n' })
})

describe.skipIf(!isInstalled('tmux', 'the tests of what Claude Code draws', ['-V']))('on screen', () => {
  async function start(session, size) {
    const screen = await openScreen({ replies: [], ...session }, size)
    onTestFinished(screen.close)
    await screen.waitFor(/❯/)
    return screen
  }

  async function pressButton(screen, ...keys) {
    await screen.press('C-x', 'Tab')
    for (const key of keys) await screen.press(key)
  }

  test('cache-meter names a model switch, an effort change and a compaction, and starts over at /clear', async () => {
    const { session } = sessionWith([CACHE_METER])
    session.env = { ...OPUS, ANTHROPIC_DEFAULT_SONNET_MODEL: 'claude-sonnet-4-5' }
    const usages = [used(0, 40_000), used(40_000, 0), used(0, 40_000)]
    const screen = await start(
      { ...session, replies: ['One.', 'Two.', 'Three.', 'Four.', 'Five.', 'Six.'], usages },
      { columns: 130 },
    )
    const say = async (answer) => {
      await screen.type('go')
      await screen.waitFor(answer)
    }
    await say(/One\./)
    await say(/cache 50% · TTL 5m\n/)
    for (const [command, answer] of [
      ['/effort low', /Three\./],
      ['/model sonnet', /Four\./],
    ]) {
      await screen.type(command)
      // A dialog may ask whether the cache is worth losing.
      await screen.press('Enter')
      await say(answer)
    }
    await screen.waitFor(/cache 25% · TTL 5m · tax USD 0\.33 \(2 rebuilds\)/)
    await screen.type('/compact')
    await screen.waitFor(/cache 25% · tax/)
    await say(/3 rebuilds/)
    await screen.type('/cache-meter')
    await screen.waitFor(
      /main +40k +USD 0\.19 +effort changed.*USD 0\.14 +[^\n]*model changed.*USD 0\.14 +[^\n]*compaction/s,
    )
    await screen.type('/clear')
    await screen.waitFor(/^(?!.*cache-meter:)/s)
  })

  test("usage-bar's bars, colours, dots and buttons", async () => {
    const rateLimits = [limit('five_hour', 60, 130), limit('seven_day', 91, 60)]
    const { session } = sessionWith([USAGE_BAR], { usage: { rateLimits } })
    let stop = null
    const never = () => new Promise(() => {})
    const replies = [
      agent('ALPHA'),
      agent('BETA', { run_in_background: true, name: 'slow' }),
      () => new Promise((resolve) => (stop = () => resolve({ tool: 'TaskStop', input: { task_id: 'slow' } }))),
    ]
    const screen = await start(
      { ...session, replies, subagents: { ALPHA: ['ok'], BETA: [never] }, usages: [used(90_000, 0)] },
      { columns: 160 },
    )
    await screen.type('go')
    await screen.waitFor(
      /ctx █░{9} 9% 90k {2}5h █{6}░{4} 60% ↻2h\d\dm full in 1h5\dm {2}⚠ 7d █{9}░ 91% ↻\w+ {2}\$0\.\d\d {2}agents ✓● 1\/2 {2}more {2}agents {2}×/,
    )
    const colours = [' 9%', '60%', '91%'].map(
      (text) => new RegExp(`\\[38;5;(\\d+)m${text.trim()}`).exec(screen.painted())?.[1],
    )
    expect(new Set(colours.filter(Boolean)).size).toBe(3)
    stop()
    await screen.waitFor(/Done\..*agents ✓✗ 2\/2/s)
    await pressButton(screen, 'Enter')
    await screen.waitFor(/less.*Context: 90,010 of 1,000,000 tokens, 909,990 left\..*5-hour limit: 60% used, 40% left/s)
    await screen.press('Escape')
    await screen.type('/usage-bar')
    await screen.waitFor(/^(?!.*ctx █).*The row is hidden/s)
    await screen.close()

    const next = await start(session, { columns: 160 })
    await next.type('/usage-bar on')
    await next.waitFor(/5h █.*less {2}×/)
    await pressButton(next, 'Tab', 'Enter')
    await next.waitFor(/^(?!.*5h █)/s)
  })

  test('a budget asks, goes on for as much again, and stays stopped after a no', async () => {
    const { session } = sessionWith([USAGE_BAR])
    const replies = [CALL, CALL, CALL, CALL, bash('touch late')]
    const screen = await start({ ...session, options: { maxCostUsd: 1 }, replies, usages: [used(0, 120_000)] })
    await screen.type('go')
    await screen.waitFor(/has cost \$1\.20.*Go on for another \$1\.00\?/s)
    await screen.press('Down', 'Enter')
    await screen.waitFor(/has cost \$2\.40.*Go on for/s)
    await screen.press('Enter')
    await screen.waitFor(/jackline budget: stopped.*The\s+user\s+chose\s+not\s+to\s+go\s+on/s)
    expect(session.scratch.read('late')).toBeUndefined()
  })

  test('context-meter counts down, explains a vetoed compaction, and compacts on its key', async () => {
    const { around, session } = sessionWith([CONTEXT_METER], { skip: 'not today' })
    const env = { ...OPUS, CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '80' }
    const usages = [used(0, 90_000, '1h')]
    const screen = await start(
      { ...session, env, options: { band: 'on' }, replies: ['One.', 'Two.'], usages },
      { columns: 130 },
    )
    expect(await screen.waitFor(/cache ▸ starts with the next message/)).not.toContain('Compact')
    for (const answer of [/One\./, /Two\./]) {
      await screen.type('go')
      await screen.waitFor(answer)
    }
    await screen.waitFor(
      /context ▸ 90k of \w+ · \d+% · compacts at \w+ \(your 80% setting\) {2}c: Compact.*\n█+░+\n■ system prompt.*■ messages \d+k \d+% {2}░ free.*\ncache ▸ \d+:\d\d left \(\w+ TTL\)/,
    )
    around.set({ skip: 'not today', aheadMs: 2 * 3_600_000 })
    await screen.waitFor(/cache ▸ expired \d+ \w+ ago · the next message rewrites 90k tokens/)
    await pressButton(screen, 'c')
    await screen.waitFor(/\ncompaction skipped: not today/)
    around.set({})
    await screen.press('c')
    await screen.waitFor(/context ▸ (?!90k).*cache ▸ starts with the next message/s)
  })

  test('with all seven mods at 60 columns, each figure stands once and nothing wraps', async () => {
    const rateLimits = [limit('five_hour', 42, 130), limit('seven_day', 61, 600)]
    const { session } = sessionWith(ALL_MODS, { usage: { rateLimits } })
    const screen = await start({ ...session, replies: [CALL], usages: [used(80_000, 10_000)] }, { columns: 60 })
    await screen.type('go')
    await screen.waitFor(/Done\./)
    const calm = await screen.waitFor(
      /\nctx 9% {2}5h 42% ↻2h\d\dm {2}7d 61% ↻\w+ {2}\$0\.13 {2}more {2}×.*cache 89% · TTL 5m/s,
    )
    expect(calm).not.toMatch(/▸/)
    await screen.type('/context-meter')
    await screen.waitFor(/^(?!.*ctx )(?!.*TTL 5m).*context ▸ 90k.*cache ▸ 4:\d\d left \(5m TTL\)/s)
  })

  test('the classic status line fits the width that the host gives', async () => {
    const { session } = sessionWith([])
    const statusLine = { type: 'command', command: `"${process.execPath}" "${JACKLINE}" statusline` }
    session.scratch.write({ '../.claude/settings.json': JSON.stringify({ statusLine }) })
    const screen = await start({ ...session, replies: ['One.'], usages: [used(80_000, 10_000)] }, { columns: 50 })
    await screen.type('go')
    await screen.waitFor(/ctx █░{9} 9% {2}\$0\.07 {2}cache 89% · TTL 5m\n/)
  })
})
