// Names a database for a report. Users, passwords and query strings are left out.

import { isKnown } from '../../../shell/unknown.ts'
import type { Invocation } from './invocation.ts'

export interface Address {
  readonly host?: string | undefined
  readonly name?: string | undefined
}

/** From a URL, a `host=… dbname=…` string, `host/name`, or a bare name. */
function parseAddress(connection: string): Address {
  const text = connection.slice(0, 2_000)
  const scheme = text.indexOf('://')
  if (scheme < 0 && text.includes('=')) {
    const field = (keys: string): string | undefined => new RegExp(`\\b(?:${keys})=([^\\s;]+)`, 'i').exec(text)?.[1]
    return { host: field('host|server'), name: field('dbname|database') }
  }
  if (scheme < 0 && !/[/@]/.test(text)) return { name: text || undefined }
  // A password may have an unescaped `/` or `@`, so all before the last `@` goes.
  const place = text.slice(Math.max(scheme < 0 ? 0 : scheme + 3, text.lastIndexOf('@') + 1)).replace(/[?;#].*/s, '')
  const [host, ...path] = place.split('/')
  return { host: host || undefined, name: path.at(-1) || undefined }
}

/** A variable that the shell does not have, as in `psql "$DATABASE_URL"`, is looked for in the env file. */
export async function addressIn(word: string | undefined, { call, settings }: Invocation): Promise<Address> {
  if (word === undefined || isKnown(word)) return parseAddress(word ?? '')
  const variable = /\$\{?(\w{0,60}(?:URL|URI|DSN)\w{0,60})/.exec(call.fragment)?.[1]
  const value = variable && (await settings.variableOrEnvFile(variable))
  return value ? parseAddress(value) : variable ? { name: `at $${variable}` } : parseAddress(word)
}

export function databaseAt({ host, name }: Address): string {
  return `the database${name ? ` ${name}` : ''}${host ? ` on ${host}` : ''}`
}

/** The loss, and where it is if anything says so. */
export function lostIn(what: string, address: Address): string {
  return address.host || address.name ? `${what}, in ${databaseAt(address)}` : what
}

/** The database that an application's own tools would reach. */
export async function projectDatabase(invocation: Invocation): Promise<string | undefined> {
  const { settings } = invocation
  const given = invocation.flag('--url --db-url --database-url --connection -url -database')
  const url =
    given ?? (await settings.variableOrEnvFile('DATABASE_URL DB_URL POSTGRES_URL FLYWAY_URL SQLALCHEMY_DATABASE_URI'))
  const address = url
    ? await addressIn(url, invocation)
    : {
        host: await settings.variableOrEnvFile('DB_HOST'),
        name: await settings.variableOrEnvFile('DB_DATABASE DB_NAME'),
      }
  return address.host || address.name ? databaseAt(address) : undefined
}
