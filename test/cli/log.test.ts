import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { DAY_MS } from '../../src/core/text/time.ts'
import { agentIn, stateOf, undo } from '../support/agent.ts'
import { coreIn } from '../support/gate.ts'
import { jackline, project } from '../support/guard.ts'

const entries = (scratch, ...args) => JSON.parse(jackline(scratch, ['log', '--json', ...args]).stdout)
const codeIn = ({ refusal }) => /jackline allow (\w{8})/.exec(refusal)?.[1]

describe('jackline log', () => {
  test('has holds, saves, answers and undos in order, and no passes', async () => {
    const scratch = project()
    const agent = agentIn(scratch, { session: 'night' })
    agent.run('echo x > draft.txt')
    const { id } = agent.run('rm draft.txt')
    const code = codeIn(agent.run('git reset --hard'))
    undo(scratch, '--yes')
    for (const kind of ['declined', 'approved', 'nobody'])
      await coreIn(scratch, { ask: async () => ({ kind }) }).admit('rm .env')
    expect(entries(scratch)).toMatchObject([
      {
        event: 'save',
        command: 'rm draft.txt',
        what: 'draft.txt',
        snapshot: id,
        project: scratch.project,
        conversation: 'night',
      },
      { event: 'hold', answer: 'refused', command: 'git reset --hard', rules: ['git.reset'], what: 'src/app.ts', code },
      { event: 'undo', what: 'draft.txt', snapshot: id },
      { event: 'hold', answer: 'declined' },
      { event: 'hold', answer: 'approved', snapshot: expect.any(String) },
      { event: 'hold', answer: 'unattended', snapshot: expect.any(String) },
    ])
    expect(jackline(scratch, ['log']).stdout).toMatch(
      new RegExp(`saved  rm draft.txt\\n +draft.txt  \\(jackline undo ${id}\\)\\n.*held, refused  git reset --hard`),
    )
  })

  test('goes by project and by time', async () => {
    const scratch = project()
    scratch.write({ '../second/a.txt': 'x' })
    await coreIn(scratch, { host: () => ({ now: () => Date.now() - 2 * DAY_MS }) }).admit('rm notes.txt')
    await coreIn(scratch).admit('rm .env')
    await coreIn({ ...scratch, project: path.join(scratch.home, 'second') }).admit('rm a.txt')
    const commands = (...args) => entries(scratch, ...args).map(({ command }) => command)
    expect(commands()).toEqual(['rm notes.txt', 'rm .env'])
    expect(commands('--all', '--since', '12h')).toEqual(['rm .env', 'rm a.txt'])
    expect(jackline(scratch, ['log', '--since', 'lately'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--since takes'),
    })
  })

  test('and the list of snapshots hold no secret that a command spells out', async () => {
    const scratch = project()
    await coreIn(scratch).admit("cat > .env <<'EOF'\nmade-up-value-1\nEOF")
    await coreIn(scratch).admit('echo API_TOKEN=made-up-value-2 > .env')
    const shown = jackline(scratch, ['log']).stdout + undo(scratch, '--list')
    expect(shown).toContain('> .env')
    expect(shown).not.toContain('made-up-value')
  })

  test('loses only the line that a full disk cut short', async () => {
    const scratch = project()
    await coreIn(scratch).admit('rm .env')
    fs.appendFileSync(stateOf(scratch, 'log', fs.readdirSync(stateOf(scratch, 'log'))[0]), '\n{"version":1,"ti')
    await coreIn(scratch).admit('rm notes.txt')
    expect(entries(scratch).map(({ command }) => command)).toEqual(['rm .env', 'rm notes.txt'])
  })

  test('says so when it is empty, and makes no folder', () => {
    const scratch = project()
    expect([jackline(scratch, ['log']).stdout, entries(scratch), fs.existsSync(stateOf(scratch))]).toEqual([
      expect.stringContaining('Nothing is logged'),
      [],
      false,
    ])
  })
})

describe('jackline allow', () => {
  test('lets that very command through once, and saves first', () => {
    const scratch = project()
    const agent = agentIn(scratch)
    const code = codeIn(agent.run('rm notes.txt'))
    expect(jackline(scratch, ['allow', code]).stdout).toMatch(/notes\.txt +untracked.*Allowed once/s)
    expect(agent.run('rm notes.txt .env').verdict).toBe('hold')
    expect(agent.run('rm notes.txt').verdict).toBe('save')
    undo(scratch, '--yes')
    expect(agent.run('rm notes.txt').verdict).toBe('hold')
  })

  test('does not cover a loss that has grown since the refusal', () => {
    const scratch = project()
    const agent = agentIn(scratch)
    jackline(scratch, ['allow', codeIn(agent.run('git clean -f'))])
    scratch.write({ 'later.txt': 'x' })
    expect(agent.run('git clean -f').refusal).toContain('later.txt')
  })

  test('is used by only one of several calls at once, and lapses after a day', async () => {
    const scratch = project()
    const options = { unattended: 'refuse' }
    const code = codeIn(await coreIn(scratch, { options }).admit('git push --force'))
    jackline(scratch, ['allow', code])
    const tomorrow = coreIn(scratch, { options, host: () => ({ now: () => Date.now() + DAY_MS }) })
    expect((await tomorrow.admit('git push --force')).refusal).toBeDefined()
    const answers = await Promise.all([1, 2, 3].map(() => coreIn(scratch, { options }).admit('git push --force')))
    expect(answers.filter(({ refusal }) => !refusal)).toHaveLength(1)
  })

  test.each(['00000000', '../log', ''])('refuses the code %j', (code) => {
    expect(jackline(project(), ['allow', code])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^jackline: no command was refused.*\n$/),
    })
  })
})
