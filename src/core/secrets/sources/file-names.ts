// What a file's name says about the secrets in it.

import { baseName } from '../../paths.ts'

/**
 * `env` and `credentials` files are there for secrets. A `likely` one is judged by what it holds, and counts when that
 * cannot be seen. An `unlikely` one counts only if it is seen to hold a secret.
 */
export type FileClass = 'env' | 'credentials' | 'likely' | 'unlikely'

/** Where the usual tools keep credentials, from the home folder. */
export const HOME_FILES: Readonly<Record<string, FileClass>> = {
  '.aws/credentials': 'credentials',
  '.aws/config': 'unlikely',
  '.azure/accessTokens.json': 'credentials',
  '.azure/msal_token_cache.json': 'credentials',
  '.boto': 'likely',
  '.bundle/config': 'unlikely',
  '.cache/huggingface/token': 'credentials',
  '.cargo/credentials': 'credentials',
  '.cargo/credentials.toml': 'credentials',
  '.claude/.credentials.json': 'credentials',
  '.codex/auth.json': 'credentials',
  '.composer/auth.json': 'credentials',
  '.config/composer/auth.json': 'credentials',
  '.config/containers/auth.json': 'likely',
  '.config/doctl/config.yaml': 'likely',
  '.config/gcloud/application_default_credentials.json': 'credentials',
  '.config/gh/hosts.yml': 'likely',
  '.config/git/credentials': 'credentials',
  '.config/glab-cli/config.yml': 'likely',
  '.config/hub': 'likely',
  '.config/pypoetry/auth.toml': 'credentials',
  '.config/rclone/rclone.conf': 'likely',
  '.config/sops/age/keys.txt': 'credentials',
  '.config/stripe/config.toml': 'likely',
  '.databrickscfg': 'likely',
  '.dbt/profiles.yml': 'likely',
  '.docker/config.json': 'likely',
  '.fly/config.yml': 'likely',
  '.gem/credentials': 'credentials',
  '.gemini/oauth_creds.json': 'credentials',
  '.git-credentials': 'credentials',
  '.gradle/gradle.properties': 'unlikely',
  '.kaggle/kaggle.json': 'credentials',
  '.kube/config': 'likely',
  '.m2/settings.xml': 'unlikely',
  '.my.cnf': 'likely',
  '.netrc': 'credentials',
  '.npmrc': 'likely',
  '.pg_service.conf': 'likely',
  '.pgpass': 'credentials',
  '.pulumi/credentials.json': 'credentials',
  '.pypirc': 'likely',
  '.s3cfg': 'likely',
  '.terraform.d/credentials.tfrc.json': 'credentials',
  '.terraformrc': 'unlikely',
  '.vault-token': 'credentials',
  '.yarnrc.yml': 'unlikely',
}

const COPY = String.raw`(?:~|[._-](?:bak|backup|old|orig|save|copy|tmp|\d+))*$`
const TEMPLATE = /(?:^|[._-])(?:examples?|samples?|templates?|tpl|tmpl|dist|defaults|schema|j2)(?:$|[._-])/
const NO_SECRET = /\.(?:pub|crt|cer|csr|md|rst|[cm]?[jt]sx?|py|rb|go|rs|java|php|html|css|enc|gpg|age|vault|lock)$/

const BY_PATH =
  /\/\.aws\/(?:sso|cli)\/cache\/.|\/gcloud\/(?:legacy_credentials\/.|(?:credentials|access_tokens)\.db$)|\/\.gnupg\/(?:private-keys|secring)|\/\.password-store\/.|\/run\/secrets\/.|^\/proc\/[^/]+\/environ$|^\/etc\/g?shadow-?$|\/jackline\/(?:parts|work)\/.|\/parts\/[\da-f]{8}-\d+\.tar$/
const BY_NAME: readonly [RegExp, FileClass][] = [
  [/^\.env(?:$|[._~-])|\.env$|^\.dev\.vars|^\.flaskenv$|^\.secrets$/, 'env'],
  [/^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_\w+_key$|\.(?:p12|pfx|p8|ppk|jks|keystore|kdbx|keytab)$/, 'credentials'],
  [/^\.?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|txt)$/, 'credentials'],
  [/service[-_]?account.*\.json$|^client_secret.*\.json$|firebase-adminsdk.*\.json$|\.tfstate$/, 'credentials'],
  [/^(?:_netrc|\.authinfo|pgpass\.conf|\.htpasswd|\.mylogin\.cnf|\.?vault[-_]pass(?:word)?(?:\.txt)?)$/, 'credentials'],
  [
    /^(?!.*(?:priv|key)).*(?:cert|crt|chain|\bca\b|_ca\b|ca_|root|bundle|csr|dhparam).*\.pem$|pub.*\.(?:pem|key)$/,
    'unlikely',
  ],
  [/\.(?:pem|key|ovpn|kubeconfig)$|^\.envrc|^kubeconfig|^\.dockercfg$|^\.sentryclirc$/, 'likely'],
  [
    /\.tfvars(?:\.json)?$|^(?:auth|token|key|creds|sa)\.json$|(?:^|[._-])(?:key|token|rsa|ed25519|credentials)$/,
    'unlikely',
  ],
]
/** Every name above has one of these. Most paths have none, and then the patterns need not even be compiled. */
const ANY_SIGN =
  /\/\.|env|key|secret|cred|token|auth|pass|account|netrc|shadow|kube|adminsdk|gcloud|id_|rsa|25519|sa\.json|jackline|parts|\.(?:p[e1f8p]|jks|kdbx|tf|ovpn)/
const COPY_ENDING = new RegExp(COPY)
const SSH_KEY = /\/\.ssh\/(?!known_hosts|authorized_keys|config|allowed_signers|environment$|rc$)[^/]+$/

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(baseName(path).toLowerCase())
}

export function classByName(path: string): FileClass | undefined {
  const lower = path.toLowerCase()
  if (!ANY_SIGN.test(lower)) return undefined
  if (BY_PATH.test(lower)) return 'credentials'
  const name = baseName(lower).slice(-255).replace(COPY_ENDING, '')
  if (NO_SECRET.test(name) || TEMPLATE.test(name)) return undefined
  const original = path.slice(0, path.lastIndexOf('/') + 1) + baseName(path).slice(0, name.length)
  const inHome = Object.keys(HOME_FILES).find((file) => original.endsWith(`/${file}`))
  const named = inHome ? HOME_FILES[inHome] : BY_NAME.find(([pattern]) => pattern.test(name))?.[1]
  return SSH_KEY.test(lower) && named !== 'credentials' ? 'likely' : named
}
