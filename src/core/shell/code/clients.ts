// What code asks of a database or a bucket, as the command line that would ask the same.

import { ANY, isKnown } from '../unknown.ts'
import { listAt } from './brackets.ts'
import type { Source } from './source.ts'
import type { Values } from './values.ts'

const QUERY = /\.(?:execute(?:script)?|exec|query|prepare|run|\$executeRawUnsafe)(?=\()/g
const SQLITE = /sqlite3\.connect|new (?:\w+\.)?Database(?:Sync)?|SQLite3::Database\.new/g
const SERVER = /psycopg|asyncpg|sqlalchemy|mysql|\bpg\b|postgres|prisma/i

export function clientCommands({ code, literals }: Source, values: Values): string[][] {
  const firstArguments = (callee: RegExp): string[] =>
    [...code.matchAll(callee)].flatMap(({ 0: name, index }) => {
      const [first = ''] = listAt(code, index + name.length)
      return values.of(first.replace(/^\s*text(?=\()/, ''), index).map(({ text }) => text)
    })
  const mentions = (name: RegExp): boolean =>
    name.test(code) || literals.some(({ raw }) => raw.length < 200 && name.test(raw))
  const sql = firstArguments(QUERY).filter(isKnown).join(';\n')
  const files = firstArguments(SQLITE)
  const [bucket = ANY] = firstArguments(/\.Bucket(?=\()/g)
  const emptiedModel = /\.(\w{1,80})\.deleteMany\((?:\{ ?\})?\)/.exec(code)?.[1]
  const commands: [applies: unknown, ...words: string[]][] = [
    [sql && files.length === 1 && isKnown(String(files)), 'sqlite3', ...files, sql],
    [sql && files.length === 0 && mentions(SERVER) && !mentions(/sqlite/), 'psql', '-c', sql],
    [/\.drop_all\(/.test(code) && !mentions(/sqlite:\/\/(?:\/:memory:)?$/), 'psql', '-c', 'DROP SCHEMA public CASCADE'],
    [mentions(/prisma/i) && emptiedModel, 'psql', '-c', `DELETE FROM ${emptiedModel}`],
    [/\.flush(?:all|db)\(/i.test(code), 'redis-cli', 'flushall'],
    [/\.drop(?:_d|D)atabase\(/.test(code), 'mongosh', '--eval', 'db.dropDatabase()'],
    [
      mentions(/boto3/) && /\.object(?:s|_versions)(?:\.all\(\))?\.delete\(/.test(code),
      'aws',
      's3',
      'rm',
      '--recursive',
      `s3://${bucket}`,
    ],
  ]
  return commands.flatMap(([applies, ...words]) => (applies ? [words] : []))
}
