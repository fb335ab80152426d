import type { Rule } from '../rule.ts'
import { readerOf, verb } from './tools.ts'

export const unpublishRule: Rule = {
  ...readerOf({
    'npm pnpm yarn': {
      valued: '-w --workspace --otp --prefix',
      scope: '--registry',
      verbs: [
        verb(/^unpublish /, 'the published package {}, whose version numbers can never be used again', 'view {}'),
      ],
    },
    gem: { valued: '-v --version', verbs: [verb(/^yank /, 'the published gem {}', 'info --remote {}')] },
  }),
  id: 'hosting.unpublish',
  loses: 'A published package, on which others may depend.',
  advice: 'Mark the version with `npm deprecate`, and publish a new one.',
  holds: ['npm unpublish shop@1.2.0', 'npm unpublish --force'],
  passes: ['npm unpublish shop@1.2.0 --dry-run', 'npm deprecate shop@1.2.0 broken'],
}
