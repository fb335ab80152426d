import type { Disk } from '../../guard/disk.ts'
import type { Host } from '../../host.ts'
import { Redactor } from '../redactor.ts'
import { type Contents, contentsOf } from './contents.ts'
import type { FileClass } from './file-names.ts'
import type { Protection } from './protection.ts'
import { secretsOfVariable } from './variables.ts'

export interface KeptFile extends Contents {
  readonly kind: FileClass
  /** Undefined if it could not be read. */
  readonly text: string | undefined
  readonly version: string
}

interface Machine {
  readonly disk: Disk
  readonly host: Host
}

const LARGEST_FILE = 2_000_000

/** The secrets that the user keeps in files and in the environment. One that was changed or removed stays hidden. */
export class Keyring {
  readonly redactor: Redactor
  readonly files: Map<string, KeptFile>
  readonly environmentNames: string[] = []

  constructor(
    readonly protection: Protection,
    readonly environment: ReadonlyMap<string, string>,
    /** One for another policy or folder, whose values are to stay hidden. */
    earlier?: Keyring,
  ) {
    this.redactor = new Redactor(earlier?.redactor.vault, protection.keys)
    this.redactor.hiddenCount = earlier?.redactor.hiddenCount ?? 0
    const isSamePolicy = JSON.stringify(earlier?.protection.settings) === JSON.stringify(protection.settings)
    this.files = new Map(isSamePolicy ? earlier?.files : [])
    for (const [name, value] of environment) {
      const secrets = secretsOfVariable(name, value, protection.keys, false)
      if (secrets.length > 0) this.environmentNames.push(name)
      for (const secret of secrets) this.redactor.keep(secret.name, secret.value)
    }
  }

  /** Reads those that are new or have changed. */
  async read(paths: Iterable<string>, { disk, host }: Machine): Promise<void> {
    const looked = await Promise.all(
      [...new Set(paths)].map(async (path) => [path, await this.look(path, disk, host)] as const),
    )
    // In the order given, so that a value has the same name in every process.
    for (const [path, file] of looked) {
      if (!file) this.files.delete(path)
      if (!file || file === this.files.get(path)) continue
      this.files.set(path, file)
      for (const { name, value } of file.secrets) this.redactor.keep(name, value)
    }
  }

  async fileAt(path: string, machine: Machine): Promise<KeptFile | undefined> {
    await this.read([path], machine)
    return this.files.get(path)
  }

  /** The value that one of the env files gives a variable, if there is a secret in it. */
  secretVariable(name: string): string | undefined {
    return [...this.files.values()]
      .find(({ secrets }) => secrets.some((secret) => secret.name === name))
      ?.variables.get(name)
  }

  private async look(path: string, disk: Disk, host: Host): Promise<KeptFile | undefined> {
    const kind = this.protection.classOf(path)
    const seen = kind && (await disk.stat(path).catch(() => undefined))
    const real = seen?.kind === 'link' ? await disk.realPath(path) : path
    const info = seen && real ? await disk.stat(real) : undefined
    if (!kind || !real || !info || info.kind === 'folder') return undefined
    const version = `${info.size} ${info.modifiedMs}`
    const known = this.files.get(path)
    if (known?.version === version) return known
    // A pipe, as a password manager may put in an env file's place, would wait for its writer.
    const isReadable = info.kind === 'file' && info.size <= LARGEST_FILE && !real.startsWith('/proc/')
    const text = isReadable ? await host.read(real).catch(() => undefined) : undefined
    return { ...contentsOf(path, text ?? '', kind, this.protection.keys), kind, text, version }
  }
}
