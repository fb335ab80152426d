import { Options } from '../../shell/options.ts'
import { ANY } from '../../shell/unknown.ts'
import type { Effect } from '../effects.ts'
import { NOTHING, type Rule } from './rule.ts'

/** For each program, whether these arguments make it write. */
const WRITES: Record<string, (options: Options, line: string) => boolean> = {
  mkfs: () => true,
  newfs: () => true,
  mke2fs: (options) => !options.has('-n'),
  mkdosfs: () => true,
  mkntfs: () => true,
  mkswap: () => true,
  blkdiscard: () => true,
  pvcreate: () => true,
  pvremove: () => true,
  lvremove: () => true,
  vgremove: () => true,
  wipefs: (options) => options.has('-a -o --all --offset') && !options.has('-n --no-act'),
  sgdisk: (options) => options.has('-Z -z -o -d --zap-all --zap --clear --delete'),
  sfdisk: (options) => !options.has('-l -d -J -s -V -n --list --dump --json --verify --no-act'),
  fdisk: (options) => !options.has('-l -x -s --list'),
  parted: (_, line) => /\b(?:mklabel|mktable|rm)\b/.test(line),
  cryptsetup: (_, line) => /\b(?:luksFormat|luksErase|erase)\b/.test(line),
  diskutil: (_, line) =>
    /^(?:apfs )?(?:erase|delete|partitionDisk|zeroDisk|randomDisk|secureErase|reformat)/i.test(line),
  zfs: (options, line) => line.startsWith('destroy') && !options.has('-n'),
  zpool: (_, line) => line.startsWith('destroy'),
}

const NAMES_VOLUMES = /^(?:diskutil|zfs|zpool|lvremove|vgremove)$/

export const diskRule: Rule = {
  id: 'disks.format',
  programs: Object.keys(WRITES),
  loses: 'Everything on a disk, partition or volume.',
  advice: 'Check what is on it with `lsblk -f`, and let the user run this.',
  holds: [
    'sudo mkfs.ext4 /dev/sdb1',
    'wipefs -a /dev/nvme0n1',
    'diskutil eraseDisk APFS Blank disk2',
    'cat image.iso > /dev/sda',
  ],
  passes: ['mkfs.ext4 -F new.img', 'sudo fdisk -l /dev/sda', 'wipefs /dev/sda', 'diskutil list'],

  read({ program, args }) {
    const options = new Options(args, { valued: program.startsWith('mk') ? '-t -L -b -O -E -U -d --type' : '' })
    const { operands } = options
    if (!WRITES[program.replace(/[._].*/, '')]?.(options, operands.join(' '))) return NOTHING
    const safer = program === 'diskutil' ? 'diskutil list' : 'lsblk -f'
    const device = operands.find((word) => word.startsWith('/dev/') || word.includes(ANY))
    const volume = device ?? (NAMES_VOLUMES.test(program) ? operands.at(-1) : undefined)
    if (volume !== undefined)
      return { effects: [{ kind: 'destroy', what: `all that is on the disk ${volume}` }], safer }
    return { effects: operands.map((path): Effect => ({ kind: 'overwrite', path, followsLink: true })), safer }
  },
}
