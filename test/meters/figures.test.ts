import { describe, expect, test } from 'vitest'
import { agentDots, agentsShown } from '../../src/core/meters/agents.ts'
import { Spending } from '../../src/core/meters/budget.ts'
import { CacheLog } from '../../src/core/meters/cache-log.ts'
import { cacheSummary, taxStatus } from '../../src/core/meters/cache-wording.ts'
import { categoryBar, fillLine, legendLines } from '../../src/core/meters/context-band.ts'
import { blend, countdownLine, countdownOf } from '../../src/core/meters/countdown.ts'
import { LimitWatch } from '../../src/core/meters/limits.ts'
import { readingOf } from '../../src/core/meters/reading.ts'
import { detailsOf, rowOf, usageParts } from '../../src/core/meters/usage-row.ts'
import { settingsFrom } from '../../src/core/policy/settings.ts'
import { columnsOf, textOf } from '../../src/core/text/line.ts'
import { formatDollars, formatTokens } from '../../src/core/text/numbers.ts'
import { formatSpan } from '../../src/core/text/time.ts'
import { modelName, Prices } from '../../src/core/usage/prices.ts'
import { requestOf } from '../../src/core/usage/tokens.ts'
import { used } from '../support/meters.ts'

const MINUTE = 60_000
const NOW = Date.UTC(2027, 0, 4)
const MILLION = 1_000_000

describe('prices', () => {
  test.each([
    ['claude-opus-4-5-20251101', 'opus-4.5'],
    ['claude-sonnet-4-20250514', 'sonnet-4'],
    ['claude-opus-4-0', 'opus-4'],
    ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'haiku-4.5'],
    ['claude-3-5-haiku@20241022', 'haiku-3.5'],
    ['claude-opus-5-5[1m]', 'opus-5.5'],
    ['constructor', 'constructor'],
  ])('%s is %s', (id, name) => expect(modelName(id)).toBe(name))

  test.each([
    ['claude-sonnet-4-5', { input_tokens: MILLION, output_tokens: MILLION }, 18],
    ['claude-opus-5-5', used(MILLION, 0), 0.2],
    ['claude-fable-5-1', used(0, MILLION), 12.5],
    ['claude-fable-5-2', used(0, MILLION, '1h'), 16],
    ['claude-opus-4-8', { output_tokens: MILLION, speed: 'fast', inference_geo: 'us' }, 55],
    ['claude-opus-4-5', { output_tokens: MILLION, inference_geo: 'us' }, 25],
    ['claude-haiku-5-5', { input_tokens: 100_000 }, 0.01],
    ['claude-haiku-5-5', used(200_000, 0), 0.01],
    ['claude-sonnet-5', { input_tokens: -4, output_tokens: 'many' }, 0],
  ])('%s with %j costs $%d', (model, usage, dollars) =>
    expect(new Prices().costOf(requestOf(model, usage))).toBeCloseTo(dollars, 9),
  )

  test('a model newer than the table has no price', () =>
    expect(new Prices().costOf(requestOf('claude-opus-5-6', used(1, 1)))).toBeUndefined())
})

test('numbers', () => {
  expect([999, 4_240, 9_990, 90_400, 999_600, 1_250_000].map(formatTokens)).toEqual([
    '999',
    '4.2k',
    '10k',
    '90k',
    '1M',
    '1.3M',
  ])
  expect([0, 0.004, 3.1, 1_234.567].map(formatDollars)).toEqual(['$0.00', '<$0.01', '$3.10', '$1,234.57'])
  expect([0.4, 7, 59.7, 125, 4_560].map((minutes) => formatSpan(minutes * MINUTE))).toEqual([
    'now',
    '7m',
    '1h00m',
    '2h05m',
    '3d4h',
  ])
})

describe('rebuilds', () => {
  const step = (usage, minutes = 0, model = 'claude-opus-5') => ({
    request: requestOf(model, usage),
    atMs: NOW + minutes * MINUTE,
  })
  function causes(first, second, reported = [], earlier = []) {
    const log = new CacheLog()
    log.add('main', first, earlier, new Prices())
    return log.add('main', second, reported, new Prices())?.causes
  }

  test('reading half, or writing little, is none', () => {
    expect(causes(step(used(0, 10_000)), step(used(5_000, 9_000)))).toBeUndefined()
    expect(causes(step(used(0, 10_000)), step(used(0, 1_999)))).toBeUndefined()
  })

  test("the lifetime is the earlier write's, and a clock put back is no pause", () => {
    const cold = (minutes) => step(used(0, 10_000), minutes)
    expect(causes(step(used(0, 10_000, '1h')), cold(22))).toEqual(['prefix_changed'])
    expect(causes(step(used(0, 10_000, '1h')), cold(61))).toEqual(['ttl_expired_1h'])
    expect(causes(cold(0), cold(-600))).toEqual(['prefix_changed'])
  })

  test("the host's causes count, unless they are an earlier miss's", () => {
    const [first, late] = [step(used(0, 10_000)), step(used(0, 10_000), 9)]
    expect(causes(first, first, ['tools_changed'])).toEqual(['tools_changed'])
    expect(causes(first, late, ['tools_changed'], ['tools_changed'])).toEqual(['ttl_expired_5m'])
  })

  test('a sum that leaves out an unpriced rebuild says so', () => {
    const log = new CacheLog()
    for (const model of ['claude-opus-9', 'claude-opus-9'])
      log.add('main', step(used(0, 100_000), 0, model), [], new Prices())
    expect(taxStatus(log.tax)).toBe(' · tax unpriced (1 rebuild)')
    log.add('main', step(used(0, 80_000)), [], new Prices())
    expect(cacheSummary(log, readingOf({}, NOW))).toContain(
      'Spend: USD 0.50+ · 2 requests unpriced here · tax USD 0.46+ (2 rebuilds)',
    )
  })
})

describe('the usage row', () => {
  const window = (percentUsed, minutes, kind = 'five_hour') => ({ kind, percentUsed, resetsAt: NOW + minutes * MINUTE })
  const row = (usage, columns = 200) =>
    rowOf((form) => usageParts(readingOf(usage, NOW), new LimitWatch(), NOW, form), columns)

  test.each([
    [59.9, 'good'],
    [60, 'warning'],
    [84.9, 'warning'],
    [85, 'bad'],
  ])('%d percent is %s', (percent, tone) => expect(row({ rateLimits: [window(percent, 1)] })[1].tone).toBe(tone))

  test('odd figures are shown as they are, or not at all', () => {
    expect(textOf(row({ rateLimits: [window(130, 60, 'spend_limit')] }))).toBe('⚠ Spend ██████████ 130% ↻1h00m')
    expect(textOf(row({ rateLimits: [window(89.7, 1)] }))).toBe('5h █████████░ 89% ↻1m')
    expect(
      row({ rateLimits: [window(95, -1), window(Number.NaN, 5), null], context: { window: 1 }, cost: { usd: -1 } }),
    ).toEqual([])
    expect(textOf(row({ cost: { usd: 2, hasUnknownPrice: true } }))).toBe('~$2.00')
    expect(detailsOf(readingOf({}, NOW), new LimitWatch(), NOW)).toEqual([
      'No plan limits are reported, as with an API key.',
    ])
  })

  test('it fits any width', () => {
    const usage = {
      context: { tokens: 950_000, window: MILLION },
      rateLimits: [window(93, 200), window(99, 5_000, 'seven_day')],
      cost: { usd: 1_000 },
    }
    for (let columns = 1; columns < 140; columns++) expect(columnsOf(row(usage, columns))).toBeLessThanOrEqual(columns)
  })

  test("the pace is the last hour's, once there are readings", () => {
    const at = (percent) => ({ kind: 'five_hour', percent, resetsAtMs: NOW + 200 * MINUTE })
    const watch = new LimitWatch()
    expect(watch.fullInMs(at(50), NOW)).toBe(100 * MINUTE)
    watch.see([at(50)], NOW)
    watch.see([at(70)], NOW + 20 * MINUTE)
    expect(watch.fullInMs(at(70), NOW + 20 * MINUTE)).toBe(30 * MINUTE)
    expect(watch.fullInMs(at(70), NOW + 90 * MINUTE)).toBeUndefined()
  })

  test('a failed subagent keeps its mark among many, and after the host has forgotten it', () => {
    const one = (id, status, more) => ({ id, status, startTime: NOW, ...more })
    const done = Array.from({ length: 9 }, (_, at) => one(`d${at}`, 'completed'))
    const others = [
      one('live', 'waiting', { startTime: 0 }),
      one('old', 'completed', { startTime: 0 }),
      one('mate', 'running', { teammateId: 'a@b' }),
    ]
    const agents = agentsShown([...done, one('bad', 'failed')], others, NOW)
    expect(textOf(agentDots(agents, false, { cells: 10, detail: 3 }))).toBe('agents ●✓✓✓✓✓✓✗ 10/11')
  })
})

describe('budgets', () => {
  test('none acts until it is set, and a window that was let through asks again after its reset', () => {
    const spending = new Spending()
    const reading = (minutes) =>
      readingOf(
        { cost: { usd: 900 }, rateLimits: [{ kind: 'five_hour', percentUsed: 80, resetsAt: NOW + minutes * MINUTE }] },
        NOW,
      )
    expect(spending.overrun(reading(10), { maxCostUsd: 0, maxWindowPercent: 0 })).toBeUndefined()
    const budgets = { maxCostUsd: 0, maxWindowPercent: 80 }
    spending.overrun(reading(10), budgets).grant()
    expect(spending.overrun(reading(11), budgets)).toBeUndefined()
    expect(spending.overrun(reading(300), budgets)).toBeDefined()
  })

  test.each([
    [0, 5, 5],
    [5, 0, 5],
    [5, 9, 5],
    [5, 2, 2],
  ])("with a limit of %d, an untrusted project's %d gives %d", async (own, theirs, limit) => {
    const layers = [{ values: { budget: { maxCostUsd: theirs } }, mayLoosen: false }]
    expect((await settingsFrom('budget', { maxCostUsd: own }, layers)).settings.maxCostUsd).toBe(limit)
  })
})

describe('the context band', () => {
  const category = (name, tokens, kind = 'used') => ({ name, tokens, kind, color: name })
  const breakdown = {
    categories: [category('Skills', 4_200), category('Messages', 990_000), category('MCP', 50_000, 'deferred')],
    totalTokens: 994_200,
    rawMaxTokens: MILLION,
    autoCompactThreshold: 987_000,
    isAutoCompactEnabled: true,
  }

  test.each([
    [undefined, 'compacts at 987k'],
    ['50', 'compacts at 500k (your 50% setting)'],
    ['100', 'compacts at 987k'],
    ['12.5', 'compacts at 987k'],
  ])('with the override %s it %s', (override, end) =>
    expect(textOf(fillLine(90_000, breakdown, override, 100))).toBe(`context ▸ 90k of 1M · 9% · ${end}`),
  )

  test('a small category has a cell, which the largest gives up', () => {
    expect(categoryBar(breakdown, 20).map(({ text }) => text.length)).toEqual([1, 19, 0])
    expect(legendLines(breakdown, 40).map(textOf)).toEqual([
      '■ skills 4.2k <1%  ■ messages 990k 99%',
      '░ free 5.8k <1%',
    ])
  })

  test.each([
    [{ promptCache: { ttl: '1h', expiresAt: NOW + 2_466_500 } }, 'auto', '41:07 left (1h TTL)'],
    [{ promptCache: { ttl: '1h', expiresAt: NOW + 900 * MINUTE } }, 'auto', '1:00:00 left (1h TTL)'],
    [{ promptCache: { ttl: '5m', expiresAt: NOW + MINUTE } }, '1h', '56:00 left (1h TTL, set in options)'],
    [{ rateLimits: [{ kind: 'five_hour', percentUsed: 1 }] }, 'auto', '52:00 left (1h TTL, assumed: subscription)'],
    [{}, 'auto', 'expired 3 min ago (5m TTL, assumed: API key)'],
  ])('%j with cacheTtl %s reads "%s"', (usage, chosen, text) =>
    expect(textOf(countdownLine(countdownOf(readingOf(usage, NOW), chosen, 8 * MINUTE), false, 100))).toBe(
      `cache ▸ ${text}`,
    ),
  )

  test('the countdown blends from green through amber to red', () =>
    expect([1, 0.75, 0.5, 0].map(blend)).toEqual(['#16a34a', '#788d28', '#d97706', '#dc2626']))
})
