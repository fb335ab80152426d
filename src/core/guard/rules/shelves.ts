// Which module reads which programs. Every tool call waits for the guard to start, so it loads only those it meets.

import type { Reader } from './rule.ts'

export type Shelf = readonly [programs: string, load: () => Promise<readonly Reader[]>]

const MIGRATORS = `prisma drizzle-kit rails rake manage.py django-admin django artisan console doctrine alembic flask flyway
  liquibase mvn mvnw gradle gradlew dotnet dotnet-ef mix sequelize sequelize-cli knex typeorm typeorm-ts-node-commonjs
  typeorm-ts-node-esm mikro-orm ace payload diesel sqlx cargo sea-orm-cli dbmate goose migrate atlas wp drush`
const CLOUDS = 'aws gcloud bq az doctl hcloud linode-cli scw oci vultr-cli openstack'
const PROVISIONERS =
  'terraform tofu terragrunt tf pulumi cdk aws-cdk cdktf serverless sls sst sam azd amplify eb vagrant'
const PLATFORMS = `heroku fly flyctl vercel vc netlify ntl netlify-cli railway wrangler supabase firebase firebase-tools turso
  neon neonctl pscale vault bao kafka-topics kafka-topics.sh`

/** Where several claim a program, they are asked in this order. */
export const SHELVES: readonly Shelf[] = [
  [
    `rm unlink shred srm rimraf del del-cli premove tee sponge truncate dd sort sed perl curl wget scp pg_dump openssl cp mv install ln
    mkdir rmdir touch mktemp rsync tar zip unzip gzip gunzip bzip2 bunzip2 xz unxz chmod chown chgrp crontab mkfs newfs mke2fs mkdosfs mkntfs
    mkswap blkdiscard pvcreate pvremove lvremove vgremove wipefs sgdisk sfdisk fdisk parted cryptsetup diskutil zfs zpool`,
    async () => (await import('./files.ts')).FILE_READERS,
  ],
  [
    `Remove-Item Set-Content Copy-Item Move-Item robocopy xcopy format-volume clear-disk initialize-disk remove-partition
    remove-virtualdisk remove-storagepool clear-recyclebin format diskpart vssadmin wbadmin reg wsl remove-* invoke-sqlcmd`,
    async () => (await import('./windows/index.ts')).WINDOWS_READERS,
  ],
  ['git patch', async () => (await import('./git/readers.ts')).GIT_READERS],
  ['jackline jackline.cjs node claude', async () => [(await import('./consent.ts')).consentRule]],
  [
    'python py node nodejs bun deno tsx ts-node ruby perl php',
    () => import('./inline-code.ts').then((code) => [code.escapeRule, code.inlineCode]),
  ],
  ['sh bash zsh dash ksh ash source', async () => [(await import('./scripts/shell-files.ts')).shellFiles]],
  ['npm pnpm yarn gem', async () => [(await import('./services/packages.ts')).unpublishRule]],
  [
    'npm pnpm yarn bun node npm-run-all run-s run-p',
    async () => [(await import('./scripts/package-scripts.ts')).packageScripts],
  ],
  ['make gmake', async () => [(await import('./scripts/make.ts')).make]],
  ['just', async () => [(await import('./scripts/just.ts')).just]],
  [
    `psql pgcli usql cockroach mysql mariadb mycli mysqlsh clickhouse clickhouse-client cqlsh snowsql sqlcmd dropdb pg_restore
    mysqladmin mariadb-admin`,
    async () => [(await import('./services/sql-clients.ts')).sqlRule],
  ],
  ['sqlite3 sqlite duckdb', async () => [(await import('./services/sqlite.ts')).sqliteRule]],
  ['mongosh mongo mongorestore mongoimport', async () => [(await import('./services/mongo.ts')).mongoRule]],
  ['redis-cli valkey-cli keydb-cli', async () => [(await import('./services/redis.ts')).redisRule]],
  [MIGRATORS, async () => [(await import('./services/migrations.ts')).migrationRule]],
  [
    'docker podman nerdctl finch docker-compose podman-compose colima',
    async () => [(await import('./services/volumes.ts')).volumeRule],
  ],
  [
    'kubectl oc k kubecolor helm helmfile argocd velero eksctl kind kops k3d minikube etcdctl',
    async () => [(await import('./services/kubernetes.ts')).kubernetesRule],
  ],
  [CLOUDS, async () => [(await import('./services/clouds.ts')).cloudRule]],
  ['gsutil rclone s3cmd s5cmd mc mcli azcopy', async () => [(await import('./services/buckets.ts')).bucketRule]],
  [PROVISIONERS, async () => [(await import('./services/provisioning.ts')).provisioningRule]],
  [PLATFORMS, async () => [(await import('./services/platforms.ts')).platformRule]],
  ['gh glab', async () => [(await import('./services/forges.ts')).forgeRule]],
  ['curl', async () => [(await import('./services/requests.ts')).requestRule]],
  [
    'python py php ruby node tsx ts-node symfony',
    async () => [
      (await import('./services/interpreted.ts')).interpretedReader(
        [MIGRATORS, CLOUDS, PROVISIONERS, PLATFORMS].join(' ').split(/\s+/),
      ),
    ],
  ],
]
