import type { Option } from '../policy/options.ts'

export const DONE_OPTIONS = {
  onStop: {
    title: 'When a turn ends unchecked',
    description: 'With remind, Claude is sent back once. With toast, only you are told.',
    default: 'remind',
    choices: ['remind', 'toast', 'off'],
  },
  testCommands: {
    title: 'Test commands',
    description: 'Commands that run your tests, beside the usual runners. Reminders name the first.',
    default: '',
    loosens: () => true,
  },
  ignore: {
    title: 'Endings that need no test',
    description: 'File endings whose changes need no test run.',
    default: '.md,.mdx,.markdown,.txt,.rst,.adoc,.org',
    loosens: () => true,
  },
  band: {
    title: 'Show the band',
    description: 'Whether the band shows before you switch it with /done-gate.',
    default: 'off',
    choices: ['on', 'off'],
  },
} as const satisfies Record<string, Option>
