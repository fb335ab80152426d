import type { Disk } from '../guard/disk.ts'
import { ancestorsOf, below, child } from '../paths.ts'

/** With every link followed, for a path that need not exist yet. */
export async function realPathOf(path: string, disk: Disk): Promise<string> {
  for (const folder of ancestorsOf(path)) {
    const real = await disk.realPath(folder)
    if (real !== undefined) return child(real, below(path, folder))
  }
  return path
}
