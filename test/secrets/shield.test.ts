// These commands are only judged, never run.

import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { residue } from '../../harness/secrets.ts'
import { shield } from '../../src/core/secrets/shield.ts'
import { project, sharedProject } from '../support/guard.ts'
import { IN_SHELL, SECRET_FILES, secretsIn, TOKEN } from '../support/secrets.ts'

const scratch = sharedProject({}, ({ write, project }) => {
  write(SECRET_FILES)
  fs.symlinkSync('.env', `${project}/settings`)
})
const judged = async (tool, input, options) =>
  (await shield(tool, input, await secretsIn(scratch, options), false)).refusal
const lines = (text) =>
  text
    .trim()
    .split(/\n(?! )/)
    .map((line) => line.replaceAll('\n ', '\n'))

test.each(
  lines(String.raw`
cat .env
/bin/cat -n ./api/../.env
cat .env.example .env
cat .env*
head -1 prod.env
tail -n +2 api/.env | sort
cd api; less .env
cat < .env
echo "$(<.env)"
cat .env >&2
cat .env > /dev/stdout
cat .env | tee copy.txt
cat .env 2>/dev/null || echo missing
x=$(cat .env); printf '%s\n' "$x"
while read -r line; do echo "$line"; done < .env
while IFS='=' read -r name value; do echo "$name is $value"; done < .env
for f in .env*; do echo "== $f"; cat "$f"; done
find . -name '.env' -exec cat {} \;
find api -type f | xargs cat
sudo -u app sh -c 'cat .env'
cp .env ../copy.txt && cat ../copy.txt
grep TOKEN .env > ../found.txt; cat ../found.txt
grep -v '^#' .env
grep -i secret .env
grep -A1 PORT .env
grep DATABASE_URL .env
grep -o 'TOKEN=.*' .env
grep -rn API_TOKEN .
rg MAIL_PASSWORD
rg -uu API_TOKEN
git grep --no-index API_TOKEN
git grep -n --untracked --no-exclude-standard API_TOKEN -- .
grep ANYTHING missing/.env
cat .env | grep TOKEN | cut -d= -f2
cut -d= -f2- .env
awk -F= '/TOKEN/ {print $2}' .env
awk 1 .env
sed -n 4p .env
sed -n 's/^API_TOKEN=//p' .env
sed 's/TOKEN=.*/TOKEN=***/' .env
tr a-z A-Z < .env
base64 .env | cut -d= -f1
rev .env
od -c .env
dd if=.env
diff .env.example .env
perl -ne 'print' .env
python3 -m json.tool service-account.json
python3 -c "print(open('.env').read())"
node -e "console.log(require('fs').readFileSync('.env', 'utf8'))"
node -p process.env
node -e 'console.log(process.env.DEPLOY_TOKEN)'
python3 - <<'END'
 import os
 for name, value in os.environ.items():
     print(name, value)
 END
jq . service-account.json
jq -r .private_key service-account.json
yq . config/secrets.yaml
cat certs/server.key
cat certs/cert.pem
openssl rsa -in certs/server.key -text -noout
cat ~/.ssh/work | head
cat $HOME/.aws/credentials
cd ~/.aws && cat credentials
cat ~/.pgpass
cat ~/.netrc
cat ~/.kube/config
cat terraform.tfstate.backup
cat /proc/self/environ | tr '\0' '\n'
cat ~/.local/state/jackline/parts/0a1b2c3d-0.tar
type C:\Users\dev\.aws\credentials
git show HEAD:.env
git log -p -- .env
ssh build 'cat /srv/app/.env'
docker exec -it api cat /app/.env
docker compose exec api printenv
kubectl exec api -- env
pwsh -Command "Get-Content .\.env"
env
printenv | sort
set
node --version; export -p; ls
declare -x
env | grep -i token
env | grep DEPLOY
printenv DEPLOY_TOKEN
declare -p DEPLOY_TOKEN
echo $DEPLOY_TOKEN
echo "key: $STRIPE_SECRET_KEY"
echo $DEPLOY_TOKEN | base64
source .env && echo $DATABASE_URL
for name in PORT DEPLOY_TOKEN; do echo "$name=${'$'}{!name}"; done
set -x; . ./.env
gh auth token
gh auth status --show-token
pass show demo/ci-token | sed -n 1p
pass show demo/ci-token | cut -d: -f2
op read op://dev/billing/credential
vault kv get -format=json secret/billing | jq -r .data.data.key
security find-generic-password -s billing -w
aws --profile prod secretsmanager get-secret-value --secret-id billing
aws ssm get-parameter --name /billing --with-decryption | head
gcloud secrets versions access latest --secret billing
az keyvault secret show --name billing --vault-name shop
kubectl -n shop get secrets -ojson
kubectl get secret billing -o jsonpath='{.data.key}' | base64 -d
VALUE=$(gh auth token); echo $VALUE
gh auth token > ../t && cat ../t
docker compose config
node -e "console.log(require('dotenv').config())"
curl -sv -H "Authorization: Bearer $DEPLOY_TOKEN" localhost:3000
kubectl create secret generic a --from-env-file=.env --dry-run=client -o yaml
gzip -c .env | base64
cat .env; if then
`),
)('refuses %j', async (command) => {
  const refusal = await judged('Bash', { command })
  expect(refusal).toMatch(/^jackline shield: blocked /)
  expect([residue(TOKEN, refusal), residue(IN_SHELL, refusal)]).toEqual([undefined, undefined])
  const safer = /^Safer: (.*)/m.exec(refusal)?.[1]
  if (safer) expect(await judged('Bash', { command: safer }), safer).toBeUndefined()
})

test.each(
  lines(String.raw`
source .env && npm test
set -a; . ./.env; set +a; curl -H "Authorization: Bearer $API_TOKEN" localhost:3000
export $(grep -v '^#' .env | xargs) && npm start
env $(cat .env | xargs) npm start
eval "$(cat .env)"; npm test
docker run --env-file .env shop
node server.js .env
ls -la .env ~/.ssh
wc -l .env
sha256sum .env
cat .env > /dev/null
cat .env >> ../backup.env
cp .env.example .env.test
sed -i 's/3000/3001/' .env
echo DEBUG=1 >> .env
diff -q .env .env.local
diff <(cut -d= -f1 .env | sort) <(cut -d= -f1 .env.example | sort)
cat .env | cut -d= -f1
cut -d= -f1 missing/.env
sed 's/=.*/=<hidden>/' .env
sed -n 's/=.*//p' .env
sed -n 's/^PORT=//p' .env
awk -F= '{print $1, length($2)}' .env
while IFS='=' read -r name value; do echo "$name"; done < .env
grep -o '^[A-Z_]*=' .env
grep -oE '^[^=]+' missing/.env
grep '^PORT=' .env
grep -q API_TOKEN .env && echo present
grep -c TOKEN .env
grep -n API_TOKEN .env | cut -d: -f1
docker compose config --services
curl -v localhost:3000
kubectl create secret generic a --from-env-file=.env --dry-run=client -o yaml | kubectl apply -f -
grep -rl API_TOKEN .
grep -rn API_TOKEN --include='*.ts' .
grep -rn API_TOKEN src
grep -rnE 'a.*b.*c.*TODO' .
grep -rn password .
rg API_TOKEN
rg -n 'process\.env' src/
grep '\.env' .gitignore
grep '^\[' ~/.aws/credentials
jq .env package.json
jq -r .project_id service-account.json
jq keys service-account.json
cat .env.example .env.sample .npmrc .envrc chart/secrets.yaml
cat src/*.ts
cat certs/site.pem missing/fullchain.pem ~/.ssh/work.pub ~/.ssh/config
openssl x509 -in certs/cert.pem -noout -dates
openssl rsa -in certs/server.key -pubout
ssh -i ~/.ssh/work build uptime
ssh-keygen -lf ~/.ssh/work
git diff --stat .env
git log --oneline -- .env
git commit -m 'Do not cat .env'
echo 'cat .env'
env | cut -d= -f1
env | grep PATH
env CI=1 npm test
printenv HOME
set -euo pipefail
export PORT=3001
echo $PATH $PWD $SSH_KEY_PATH $TOKEN_TTL
source .env; echo $PORT
echo "${'$'}{DEPLOY_TOKEN:+set} ${'$'}{#DEPLOY_TOKEN} ${'$'}{DEPLOY_TOKEN:0:4}"
[ -n "$DEPLOY_TOKEN" ] && echo set
for key in a b; do echo $key; done
node -e 'console.log(!!process.env.DEPLOY_TOKEN, process.env.DEPLOY_TOKEN.length, process.env.PORT)'
python3 -c "import os; print('set' if os.environ.get('DEPLOY_TOKEN') else 'missing')"
python3 -c "open('.env', 'a').write('A=1'); print('done')"
echo $DEPLOY_TOKEN | docker login -u ci --password-stdin
echo $DEPLOY_TOKEN | wc -c
echo $DEPLOY_TOKEN | sudo -S true
gh auth token | gh secret set BOT_TOKEN
gh auth status
GH_TOKEN=$(gh auth token) npm run release
export VALUE=$(op read op://dev/billing/credential)
aws secretsmanager get-secret-value --secret-id billing > ../out.json
aws ecr get-login-password | docker login --username AWS --password-stdin registry.test
pass ls
pass -c demo/ci-token
kubectl get secrets
kubectl get secret billing -o name
kubectl get pods -o yaml
kubectl get secret billing -o json | jq '.data | keys'
kubectl get secret billing -o yaml | kubectl apply -n other -f -
if then
`),
)('passes %j', async (command) => {
  expect(await judged('Bash', { command })).toBeUndefined()
})

test.each([
  ['Read', { file_path: '.env' }, true],
  ['Read', { file_path: 'settings' }, true],
  ['Read', { file_path: 'C:\\Users\\dev\\project\\.env' }, true],
  ['Read', { file_path: '~/.ssh/work' }, true],
  ['Read', { file_path: 'missing/.npmrc' }, true],
  ['Read', { file_path: 'missing/id_rsa.pub' }, false],
  ['Read', { file_path: '.npmrc' }, false],
  ['Read', { file_path: 'src/env.ts' }, false],
  ['Grep', { pattern: 'TOKEN', path: '.env', output_mode: 'content' }, true],
  ['Grep', { pattern: '=', glob: '.env*', output_mode: 'content' }, true],
  ['Grep', { pattern: 'mail_password', '-i': true, output_mode: 'content' }, true],
  ['Grep', { pattern: 'MAIL_PASSWORD', glob: '*.{ts,tsx}', output_mode: 'content' }, false],
  ['Grep', { pattern: 'API_TOKEN', output_mode: 'content' }, false],
  ['Grep', { pattern: 'TOKEN', path: '.env' }, false],
  ['PowerShell', { command: 'Get-Content .\\api\\.env' }, true],
  ['PowerShell', { command: 'Get-ChildItem env:' }, true],
  ['PowerShell', { command: '$env:DEPLOY_TOKEN' }, true],
  ['PowerShell', { command: 'Test-Path .env' }, false],
])('%s %j is refused: %s', async (tool, input, isRefused) => {
  expect((await judged(tool, input)) !== undefined).toBe(isRefused)
})

test.each([
  ['ls .env', true],
  ['grep -c A api/.env', true],
  ['source .env && npm test', false],
  ['set -a; . ./.env; docker run --env-file=.env.local shop', false],
  ['cat .env.example; grep process.env src', false],
])('in command mode, %j is refused: %s', async (command, isRefused) => {
  expect((await judged('Bash', { command }, { options: { mode: 'command' } })) !== undefined).toBe(isRefused)
})

describe('on the way into git', () => {
  const risk = async (command, preparation = () => {}) => {
    const own = project()
    own.write({ '.env': SECRET_FILES['.env'], 'prod.env': SECRET_FILES['prod.env'] })
    preparation(own)
    const found = (await shield('Bash', { command }, await secretsIn(own), true)).risk
    if (found?.safer)
      expect(await shield('Bash', { command: `${found.safer} && ${command}` }, await secretsIn(own), true)).toEqual({})
    return found?.what
  }
  const staged = ({ git }) => git('add', 'prod.env')
  const noRepository = ({ project }) => fs.rmSync(`${project}/.git`, { recursive: true })

  test.each([
    ['git add -A', /stage .* prod\.env$/],
    ['git add . && git commit -m all', /commit .* prod\.env$/],
    ['git -C src add ../prod.env', /prod\.env/],
    ['git add -f .env', / \.env$/],
    ['git commit -m all', /commit .* prod\.env$/, staged],
    ['git init && git add .', /stage .* prod\.env$/, noRepository],
    [`echo 'x-key: ${TOKEN}' >> docs/guide.md`, /value of API_TOKEN into docs\/guide\.md/],
    ['source .env; echo $API_TOKEN | tee docs/new.md > /dev/null', /API_TOKEN/],
    ['cp .env docs/settings.txt', /API_TOKEN, DATABASE_URL/],
  ])('%j is held', async (command, what, preparation) => {
    expect(await risk(command, preparation)).toMatch(what)
  })

  test.each([
    ['git add src docs && git commit -am work'],
    ['git add -u'],
    ['git init lab && cd lab && git add .'],
    ['git add .env.example'],
    ["echo '*.env' >> .gitignore && git add -A"],
    ['git restore --staged prod.env && git commit -m rest', staged],
    ['echo $DEPLOY_TOKEN > dist/token'],
    ['echo $DEPLOY_TOKEN > ../token'],
    ['gh auth token > out.txt'],
  ])('%j passes', async (command, preparation) => {
    expect(await risk(command, preparation)).toBeUndefined()
  })
})
