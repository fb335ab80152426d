import { armoured, drawn, keyLines, privateKey } from '../../harness/secrets.ts'
import { Inspection } from '../../src/core/guard/inspection.ts'
import { Deadline } from '../../src/core/limits.ts'
import { protectionAt, secretsAt } from '../../src/core/secrets/secrets.ts'
import { readPathLists } from '../../src/core/secrets/sources/path-lists.ts'
import { nodeHost, PLATFORM } from '../../src/node/node-host.ts'

export const TOKEN = drawn('token')
export const PASSWORD = drawn('password', 18)
export const IN_SHELL = drawn('shell')

export const ENV_FILE = `# Local settings\nAPP_NAME=shop\nPORT=3000\nAPI_TOKEN=${TOKEN}\nDATABASE_URL=postgres://app:${PASSWORD}@db.test/shop\n`

export const SECRET_FILES = {
  '.env': ENV_FILE,
  '.env.local': `SERVICE_KEY=${drawn('local')}\n`,
  'api/.env': `SESSION_SECRET=${drawn('api')}\n`,
  'prod.env': `MAIL_PASSWORD=${drawn('prod')}\n`,
  '.env.sample': 'API_TOKEN=\n',
  'certs/server.key': privateKey('server'),
  'certs/site.pem': armoured('CERTIFICATE', keyLines('site')),
  'certs/cert.pem': armoured('CERTIFICATE', keyLines('both')) + privateKey('both'),
  'service-account.json': JSON.stringify({ project_id: 'shop', private_key: privateKey('account') }, null, 2),
  'chart/secrets.yaml': 'password: {{ .Values.password }}\n',
  'config/secrets.yaml': `billing: ${drawn('billing')}\n`,
  '.npmrc': 'save-exact=true\n',
  '.envrc': 'use flake\n',
  '../.ssh/work': privateKey('work'),
  '../.ssh/work.pub': `ssh-rsa AAAAB3NzaC1yc2E${drawn('public', 200)}\n`,
  '../.ssh/config': 'Host build\n',
  '../.aws/credentials': `[default]\naws_secret_access_key = ${drawn('aws', 40)}\n`,
  '../.pgpass': `db.test:5432:shop:app:${drawn('pgpass')}\n`,
  '../.netrc': `machine git.test login ci password ${drawn('netrc')}\n`,
}

export async function secretsIn(scratch, { env = {}, options = {}, cwd = scratch.project } = {}) {
  const host = nodeHost({ ...scratch.env, DEPLOY_TOKEN: IN_SHELL, ...env })
  const where = { cwd, project: cwd, platform: PLATFORM }
  const inspection = await Inspection.open(host, where, new Deadline(host.now, 20_000))
  return secretsAt(inspection, (await protectionAt(inspection, options, readPathLists)).protection)
}

export async function redactorIn(scratch, options) {
  return (await (await secretsIn(scratch, options)).keyring()).redactor
}
