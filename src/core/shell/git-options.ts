import { Options } from './options.ts'

/** Git's own options. The operands are the subcommand and its words. */
export function gitOptions(args: readonly string[]): Options {
  return new Options(args, {
    valued: '-C -c --git-dir --work-tree --namespace --config-env --attr-source',
    stopsAtOperand: true,
  })
}

export function commitOptions(args: readonly string[]): Options {
  return new Options(args, {
    valued:
      '-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup --template --reuse-message --reedit-message',
    attached: '-u -S',
  })
}
