import type { Reader } from '../rule.ts'
import { bucketRule } from './buckets.ts'
import { cloudRule } from './clouds.ts'
import { forgeRule } from './forges.ts'
import { interpretedReader } from './interpreted.ts'
import { kubernetesRule } from './kubernetes.ts'
import { migrationRule } from './migrations.ts'
import { mongoRule } from './mongo.ts'
import { unpublishRule } from './packages.ts'
import { platformRule } from './platforms.ts'
import { provisioningRule } from './provisioning.ts'
import { redisRule } from './redis.ts'
import { requestRule } from './requests.ts'
import { sqlRule } from './sql-clients.ts'
import { sqliteRule } from './sqlite.ts'
import { volumeRule } from './volumes.ts'

export const SERVICE_READERS: readonly Reader[] = [
  sqlRule,
  sqliteRule,
  mongoRule,
  redisRule,
  migrationRule,
  volumeRule,
  kubernetesRule,
  cloudRule,
  bucketRule,
  provisioningRule,
  platformRule,
  forgeRule,
  requestRule,
  unpublishRule,
  interpretedReader([migrationRule, cloudRule, provisioningRule, platformRule]),
]
