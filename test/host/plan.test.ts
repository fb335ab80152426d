import { describe, expect, onTestFinished, test } from 'vitest'
import { runHeadless } from '../../harness/headless.ts'
import { bash } from '../../harness/model.ts'
import { PLAN_METER } from '../../harness/scratch.ts'
import { openScreen } from '../../harness/screen.ts'
import { isInstalled, project } from '../support/guard.ts'

const PLAN = `# Plan: Export the monthly invoices
## Phase 1: Read
- [x] Parse the ledger
## Phase 2: Write the files
- [x] Write CSV
- [ ] Write PDF
- [ ] Send mail
`
const LINE = 'plan ▸ Export the monthly invoices · phases 1/2 · steps 2/4 (50%) · now: Phase 2: Write the files'

function withPlan(files = { 'PLAN.md': PLAN }) {
  const scratch = project()
  scratch.write(files)
  return { scratch, plugins: [PLAN_METER] }
}

test('under claude -p, /plan-meter answers with one line and no model', async () => {
  const session = withPlan({ 'PLAN.md': '- [ ] other', 'notes/a.md': PLAN })
  const run = await runHeadless({ ...session, options: { plan: 'notes/*.md' }, prompt: '/plan-meter', replies: [] })
  expect(run.stdout.trim().split('\n')).toEqual([expect.stringContaining(LINE)])
  expect(run.requests).toEqual([])
})

test('a plan that is too large says so, and neither it nor a broken policy disturbs a call', async () => {
  const files = { 'PLAN.md': 'a'.repeat(5_000_000), '.claude/agent-guard.toml': '[plan' }
  const session = { ...withPlan(files), options: { band: 'on' } }
  const { results } = await runHeadless({ ...session, replies: [bash('echo once >> ran; cat ran')] })
  expect(results).toEqual([{ text: 'once', isError: false }])
  const { stdout } = await runHeadless({ ...session, prompt: '/plan-meter', replies: [] })
  expect(stdout).toContain('PLAN.md is past the limit of 2.0 MB')
})

describe.skipIf(!isInstalled('tmux', 'the tests of what Claude Code draws', ['-V']))('on screen', () => {
  async function start(session, columns) {
    const screen = await openScreen({ replies: [], ...session }, { columns })
    onTestFinished(screen.close)
    await screen.waitFor(/❯/)
    return screen
  }

  test("at 130 columns the band is switched on, follows Claude's edits and tasks, and forgets them at /clear", async () => {
    const replies = [
      ...['Draw', 'Check'].map((subject) => ({ tool: 'TaskCreate', input: { subject, description: subject } })),
      { tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } },
      bash("sed -i.old 's/ ] Write/x] Write/' PLAN.md"),
    ]
    const env = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }
    const screen = await start({ ...withPlan(), replies, env, options: { refreshSeconds: 600 } }, 130)
    expect(await screen.waitFor(/❯/)).not.toContain('plan ▸')
    await screen.type('/plan-meter on')
    expect(await screen.waitFor(/plan ▸/)).toContain(LINE)
    await screen.type('go')
    await screen.waitFor(/steps 3\/4 \(75%\) · now: Phase 2: Write the files · Claude's tasks 1\/2/)
    await screen.type('/clear')
    await screen.waitFor(/plan ▸(?!.*tasks).*steps 3\/4/)
    await screen.type('/plan-meter off')
    await screen.waitFor(/^(?!.*plan ▸).*The band is off/s)
  })

  test("at 60 columns the band keeps its numbers and sees an editor's change, and the pane opens", async () => {
    const todos = [{ content: 'Draw the table', status: 'in_progress', activeForm: 'Drawing' }]
    const session = {
      ...withPlan(),
      replies: [{ tool: 'TodoWrite', input: { todos } }],
      env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: '0' },
      options: { band: 'on', refreshSeconds: 5 },
    }
    const screen = await start(session, 60)
    await screen.waitFor(/plan ▸ Export the.*… · phases 1\/2 · steps 2\/4 \(50%\)/)
    session.scratch.write({ 'PLAN.md': PLAN.replace('[ ]', '[x]') })
    await screen.waitFor(/steps 3\/4/)
    await screen.type('go')
    await screen.waitFor(/steps 3\/4 \(75%\) · .*tasks 0\/1/)
    await screen.type('/plan-meter')
    await screen.waitFor(/steps +█+░+ 3\/4.*next +Send mail.*▸ Draw the table.*PLAN\.md · headings/s)
  })
})
