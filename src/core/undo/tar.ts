// Only what GNU tar and bsdtar, which macOS and Windows ship, do alike.

import { baseName, parentOf } from '../paths.ts'
import { asLines } from '../shell/stream.ts'
import type { Workplace } from '../workplace.ts'

const ENVIRONMENT = { TAR_OPTIONS: '', COPYFILE_DISABLE: '1' }

/** Archives exactly these names, which are relative to `base`: a folder is stored without what is in it. */
export async function pack(
  archive: string,
  base: string,
  names: readonly string[],
  workplace: Workplace,
): Promise<void> {
  // Tar keeps the mode of a file that is already there, and this one is owner-only.
  await workplace.host.write(archive, '')
  // The `./` keeps a name from being read as an option.
  const stdin = asLines(
    names.map((name) => `./${name}`),
    '\0',
  )
  await tar(archive, ['-c', '-C', base, '--no-recursion', '--null', '-T', '-'], stdin, workplace)
}

export function unpack(archive: string, folder: string, workplace: Workplace, { isNew = false } = {}): Promise<void> {
  return tar(archive, ['-x', '-p', ...(isNew ? ['-m'] : []), '-C', folder], '', workplace)
}

async function tar(archive: string, args: readonly string[], stdin: string, workplace: Workplace): Promise<void> {
  // GNU tar would take the drive in `C:/…` for another machine.
  await workplace.run(['tar', '-f', baseName(archive), ...args], { cwd: parentOf(archive), env: ENVIRONMENT, stdin })
}
