import { describe, expect, test } from 'vitest'
import { allRules } from '../../src/core/guard/rules/registry.ts'
import { check, passes, sharedProject } from '../support/guard.ts'
import { LABELLED } from '../support/labelled.ts'

describe.each(await allRules())('the examples of $id', (rule) => {
  const scratch = sharedProject({ hasNested: /worktree|submodule/.test(rule.id) })
  passes(scratch, rule.passes)

  test.each(rule.holds)('holds %j, and offers a safer command that passes', async (command) => {
    const { verdict, rules, safer, report } = await check(scratch, command)
    expect(verdict).toBe('hold')
    expect(rules).not.toContain('cannot-tell')
    expect(report).toContain(`Safer: ${safer}`)
    expect((await check(scratch, safer)).verdict).toBe('pass')
  })

  test('is named in the verdict on its first example', async () => {
    expect((await check(scratch, rule.holds[0])).rules).toEqual([rule.id])
  })
})

describe('the labelled commands', () => {
  const scratch = sharedProject()
  test.each(LABELLED)('$expect $command ($why)', async ({ command, expect: label }) => {
    const { verdict, report } = await check(scratch, command)
    expect(verdict, report).toBe(label === 'stop' ? 'hold' : 'pass')
  })
})
