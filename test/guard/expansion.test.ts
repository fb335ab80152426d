// Compares the words that the shell model gives a program with those that real Bash gives `printf`.

import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { Inspection } from '../../src/core/guard/inspection.ts'
import { Rehearsal } from '../../src/core/guard/rehearsal.ts'
import { Deadline } from '../../src/core/limits.ts'
import { readBash } from '../../src/core/shell/bash/interpret.ts'
import { nodeHost, PLATFORM } from '../../src/node/node-host.ts'
import { isInstalled, sharedProject } from '../support/guard.ts'

const SETUP = `a='one two'; e=; f=src/app.test.ts; g='*.md'; list=(x 'y z' ''); set -- p 'q r'; `

const WORDS = [
  '$a "$a" x$a"y" $e "$e" $e$e ""$e',
  '"$@" $@ "$*" "x$@y" $# "${@:2}" $2 "$3"',
  '"${list[@]}" ${list[*]} "${list[*]}" ${#list[@]} "${list[1]}" $list "${list[@]:1:1}"',
  '${f%.*} ${f%%.*} ${f#*/} ${f##*.} ${f%"*"} ${#f} ${f:4} ${f:0:3} ${f: -2}',
  '${f/t/T} ${f//t/T} ${f/#src/lib} ${f/%ts/js} ${f//[.\\/]/_} ${f/a*e}',
  '${e:-d} "${e-d}" ${a:+set} "${e:+set}" ${e:-"b c"} "${e:-b c}" ${e:=new} $e',
  '{a,b}{1,2} x{,y} {1..3} {c..a} {a} {} {a,{b,c}d} "{a,b}" {a,"b c"} a\\{b,c} {$e,z}',
  '~ ~/x "~" \\~ x~ k=~/x ~"/x"',
  '* .e* */ src/*.ts */*.md no*match $g "$g" \\* [R]EADME.?d [!a-z]*',
  '{src,docs}/* s*/../docs/g* ./*.json "src"/a*',
  `'a'"b"$'c\\td' a\\ b "\\$a \\\\ \\x" '$a'`,
  '$(echo a b) "$(echo a; echo b)" `echo c` "$(printf \'%s-\' 1 2)" "$(echo)"',
  '$(basename $f .ts) $(dirname $f) $(dirname a) $(cd src && pwd) $(seq 3) $(ls docs)',
  "$(echo $f | sed 's/\\.ts$/.js/; s|^[a-z]*/||') $(echo a:b:c | cut -d: -f2-) $(echo a b | awk '{print $NF}')",
  "$(ls src | grep -v '^app' | tr . _) $(cat <<'EOF'\nh i\nEOF\n) $(echo a b | xargs -n1 echo x)",
  '$(find src docs -name "*.md" -o -name app.ts | sort -r) $(IFS=:; x=a:b; echo $x)',
]

async function modelled(scratch, script) {
  const host = nodeHost(scratch.env)
  const deadline = new Deadline(host.now)
  const inspection = await Inspection.open(
    host,
    { cwd: scratch.project, project: undefined, platform: PLATFORM },
    deadline,
  )
  const world = new Rehearsal({ inspection, isResolving: true, deadline }, false)
  const run = world.run.bind(world)
  let words = null
  world.run = (call, launcher) => {
    if (call.program === 'show') words = call.args
    return run(call, launcher)
  }
  await readBash(script)(scratch.project, [], world)
  return words
}

describe.skipIf(!isInstalled('bash', 'the comparison with real Bash'))('expansion', () => {
  const scratch = sharedProject()

  test.each(WORDS)('%s', async (words) => {
    const env = { ...scratch.env, LC_ALL: 'C' }
    const { stdout } = spawnSync('bash', ['-c', `${SETUP}printf '%s\\0' ${words}`], {
      cwd: scratch.project,
      env,
      encoding: 'utf8',
    })
    expect(await modelled(scratch, `${SETUP}show ${words}`)).toEqual(stdout.split('\0').slice(0, -1))
  })
})
