// Which parts of the disk are the user's, which are scratch and which are the system's.

import type { Host, Whereabouts } from '../host.ts'
import { below, child, fromNative, isWithin, namesOf, normalize, rootOf } from '../paths.ts'
import type { Disk } from './disk.ts'

const TEMP_FOLDERS = [
  '/tmp',
  '/var/tmp',
  '/var/folders',
  '/private/tmp',
  '/private/var/tmp',
  '/private/var/folders',
  '/dev/shm',
]

const SYSTEM_TREE =
  /^(?:\/private)?\/(?:bin|boot|data|dev|etc|lib\w*|nix|opt|proc|run|sbin|snap|srv|sys|usr|var|System|Library|Applications)(?:\/|$)|^[A-Z]:\/(?:Windows|Program Files[^/]*|ProgramData)(?:\/|$)/
/** Other people's homes and mounted disks. What is deeper inside them is judged by what is there. */
const SYSTEM_TOP =
  /^(?:[A-Z]:)?\/(?:(?:home|Users|mnt|media|Volumes)(?:\/[^/]+)?|root|private|(?:var\/)?tmp|private\/tmp)?$/
const RUNTIME_FILE = /\.(?:log|pid|lock|sock)$/
export const PACKAGE_CACHE = /^(?:\/private)?\/var\/(?:cache\/.|lib\/apt\/lists(?:\/|$))/

export function isInTempFolder(path: string): boolean {
  return TEMP_FOLDERS.some((folder) => path !== folder && isWithin(path, folder)) || PACKAGE_CACHE.test(path)
}

export function isSystemPath(path: string): boolean {
  return SYSTEM_TOP.test(path) || (SYSTEM_TREE.test(path) && !isInTempFolder(path) && !RUNTIME_FILE.test(path))
}

export class Places {
  private constructor(
    readonly whereabouts: Whereabouts,
    readonly cwd: string,
    readonly home: string | undefined,
    /** The conversation's project and its present working folder. */
    readonly projects: readonly string[],
    private readonly temps: readonly string[],
  ) {}

  static async find(host: Host, disk: Disk, whereabouts: Whereabouts): Promise<Places> {
    const { platform } = whereabouts
    const real = async (path: string | undefined): Promise<string | undefined> =>
      path ? ((await disk.realPath(path)) ?? normalize(fromNative(path, platform))) : undefined
    const fromVariable = async (name: string, fallback: string): Promise<string | undefined> =>
      real((await host.variable(name)) || (platform === 'windows' ? await host.variable(fallback) : undefined))
    const [cwd = '/', project, home, temp] = await Promise.all([
      real(whereabouts.cwd),
      real(whereabouts.project),
      fromVariable('HOME', 'USERPROFILE'),
      fromVariable('TMPDIR', 'TEMP'),
    ])
    // A project may lie inside a system folder, as in /opt/app, but is never one itself.
    const isProject = (path: string | undefined): path is string =>
      path !== undefined &&
      path !== temp &&
      !TEMP_FOLDERS.includes(path) &&
      (namesOf(path).length > 2 || !SYSTEM_TOP.test(path)) &&
      !(namesOf(path).length === 1 && SYSTEM_TREE.test(path))
    const temps = temp === undefined || temp === home || temp === rootOf(temp) ? [] : [temp]
    return new Places(whereabouts, cwd, home, [project, cwd].filter(isProject), temps)
  }

  /** A path as the shell spells it, in the core's form. */
  fromShell(word: string): string {
    const { platform } = this.whereabouts
    const path = fromNative(word, platform)
    const [temp] = this.temps
    // Git Bash mounts the user's temp folder at /tmp.
    return platform === 'windows' && temp && isWithin(path, '/tmp') ? child(temp, below(path, '/tmp')) : path
  }

  /** The project or home folder that holds the path, whichever is nearer. */
  ownerOf(path: string): string | undefined {
    return deepest([...this.projects, ...(this.home ? [this.home] : [])], path)
  }

  isScratch(path: string): boolean {
    const owner = this.ownerOf(path)
    const temp = deepest(this.temps, path)
    if (owner === undefined) return temp !== undefined || isInTempFolder(path)
    return temp !== undefined && temp.length > owner.length
  }

  isSystem(path: string): boolean {
    return isSystemPath(path) && this.ownerOf(path) === undefined && !this.isScratch(path)
  }

  /** The path as a person here would write it. */
  show(path: string): string {
    if (isWithin(path, this.cwd) && this.cwd !== rootOf(this.cwd)) return below(path, this.cwd) || '.'
    return this.home && isWithin(path, this.home) ? child('~', below(path, this.home)) : path
  }
}

function deepest(folders: readonly string[], path: string): string | undefined {
  return folders.filter((folder) => isWithin(path, folder)).sort((a, b) => b.length - a.length)[0]
}
