import { spawnSync } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { JACKLINE, makeScratch } from '../../harness/scratch.ts'

function statusLine(input, env = { NO_COLOR: '1' }, files = {}) {
  const scratch = makeScratch()
  onTestFinished(scratch.remove)
  scratch.write(files)
  const { stdout, stderr, status } = spawnSync(process.execPath, [JACKLINE, 'statusline'], {
    input: typeof input === 'string' ? input : JSON.stringify({ cwd: scratch.project, ...input }),
    env: { ...scratch.env, ...env },
    encoding: 'utf8',
  })
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 })
  return stdout
}

function full(model = 'claude-sonnet-4-5') {
  const now = Math.round(Date.now() / 1_000)
  return {
    model: { id: model },
    transcript_path: '/nowhere',
    cost: { total_cost_usd: 3.1 },
    context_window: {
      context_window_size: 200_000,
      used_percentage: 7,
      current_usage: { input_tokens: 10, cache_read_input_tokens: 89_990 },
    },
    rate_limits: {
      five_hour: { used_percentage: 12, resets_at: now + 7_810 },
      seven_day: { used_percentage: 103, resets_at: now + 275_000 },
    },
    prompt_cache: {
      warm: true,
      ttl: '1h',
      expires_at: now + 2_500,
      hit_ratio: 0.93,
      misses: 2,
      miss_recache_tokens: 100_000,
    },
  }
}

test('it shows the meters, in less room where there is less', () => {
  expect(statusLine(full(), { NO_COLOR: '1', COLUMNS: '160' })).toBe(
    'ctx █████░░░░░ 45% 90k  5h █░░░░░░░░░ 12% ↻2h10m  ⚠ 7d ██████████ 103% ↻3d4h  $3.10  cache 93% · TTL 42m · tax USD 0.57 (2 rebuilds)\n',
  )
  expect(statusLine(full(), { NO_COLOR: '1', COLUMNS: '60' })).toBe(
    'ctx 45%  5h 12%  ⚠ 7d 103%  $3.10  cache 93% · TTL 42m\n',
  )
})

test('a third limit shows only near its end', () => {
  const withSpend = (used_percentage) => ({ rate_limits: { ...full().rate_limits, spend_limit: { used_percentage } } })
  expect(statusLine(withSpend(89))).not.toContain('Spend')
  expect(statusLine(withSpend(99))).toContain('⚠ Spend')
})

test('it has colours unless NO_COLOR is set', () => {
  expect(statusLine(full(), {})).toContain('\x1b[31m103%')
})

test("an unknown model's rebuilds are unpriced until the policy prices it, as Windows saves that", () => {
  const env = { NO_COLOR: '1', COLUMNS: '200' }
  expect(statusLine(full('claude-opus-9'), env)).toContain('tax unpriced (2 rebuilds)')
  const files = { '../.claude/agent-guard.toml': '\ufeff[prices."opus-9"]\r\ninput = 10\r\noutput = 50\r\n' }
  expect(statusLine(full('claude-opus-9'), env, files)).toContain('tax USD 1.90')
})

test.each([
  [{}, 'no usage yet'],
  [
    {
      context_window: { current_usage: null, used_percentage: null },
      cost: 'x',
      rate_limits: [1],
      prompt_cache: { hit_ratio: 7 },
    },
    'no usage yet',
  ],
  [{ prompt_cache: { warm: true, ttl: '5m', expires_at: 1, hit_ratio: 0.5 } }, 'cache cold'],
  [{ rate_limits: { 'a\x1b[2J\n': { used_percentage: 0 } } }, 'a\\x1b[2J\\n ░░░░░░░░░░ 0%'],
  ['\ufeff{"cost":{"total_cost_usd":1}}\r\n', '$1.00'],
  ...['', '{"cost":', '[]', 'null'].map((text) => [text, 'jackline: the status line input is not a JSON object']),
])('%j prints "%s"', (input, line) => expect(statusLine(input)).toBe(`${line}\n`))
