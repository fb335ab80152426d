import { toJsonSchema } from '@valibot/to-json-schema'
import { expect, test } from 'vitest'
import { shelvesText } from '../../scripts/shelves.ts'
import { allRules } from '../../src/core/guard/rules/registry.ts'
import { TABLES } from '../../src/core/policy/options.ts'
import { policySchema } from '../../src/core/policy/schema.ts'

const INTRODUCTION = `# Rules

A rule says what some programs do; whether that loses anything depends on [the state](guard.md#what-counts-as-a-loss).
This page is generated from the rules. Its examples are tests, in a project with an edit to \`src/app.ts\`, an untracked
\`notes.txt\`, an ignored \`.env\`, a stash, an unpushed branch \`feature\`, a teammate's commit on the remote, and an edit in
a submodule and in the worktree \`../review\`.
`

const OPTIONS_INTRODUCTION = `# Options

Later wins: the defaults, the mod's options (\`/plugin\`, then Configure), \`~/.claude/agent-guard.toml\`, and the project's
\`.claude/agent-guard.toml\`. A project's file counts only where it tightens, until it is
[trusted](policy.md#trust). Lists add up. This page is generated from the options.
`

test('the index of the rules is up to date', async () => {
  await expect(await shelvesText()).toMatchFileSnapshot('../../src/core/guard/rules/shelves.ts')
})

test('the rule reference is up to date', async () => {
  const entries = (await allRules()).map(({ id, programs, loses, advice, holds, passes }) => {
    const names = programs.length > 0 ? `${programs.map((program) => `\`${program}\``).join(', ')}\n\n` : ''
    const examples = ['# held', ...holds, '# passed', ...passes].join('\n')
    return `## ${id}\n\n${names}**At stake:** ${loses}\n\n**Safer:** ${advice}\n\n\`\`\`sh\n${examples}\n\`\`\`\n`
  })
  await expect([INTRODUCTION, ...entries].join('\n')).toMatchFileSnapshot('../../docs/rules.md')
})

test('the option reference is up to date', async () => {
  const tables = Object.entries(TABLES).map(([table, options]) => {
    const rows = Object.entries(options).map(([name, option]) => {
      const choices = option.choices?.map((choice) => `\`"${choice}"\``).join(', ')
      const values =
        choices ??
        {
          string: 'A list, or text with commas',
          boolean: '`true`, `false`',
          number: option.default ? 'A number above 0' : 'A number',
        }[typeof option.default]
      return `| \`${name}\` | ${values} | \`${JSON.stringify(option.default)}\` | ${option.description} |\n`
    })
    return `## [${table}]\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n${rows.join('')}`
  })
  await expect([OPTIONS_INTRODUCTION, ...tables].join('\n')).toMatchFileSnapshot('../../docs/options.md')
})

test("the policy file's JSON Schema is up to date", async () => {
  const schema = { title: 'agent-guard.toml', ...toJsonSchema(policySchema()) }
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../docs/agent-guard.schema.json')
})
