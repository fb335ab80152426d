import { isKnown } from '../../../shell/unknown.ts'
import { NOTHING, type Rule } from '../rule.ts'

/** For each program, what it destroys and the words that make it do so. */
const DESTROYERS: Record<string, readonly [what: string, when?: RegExp]> = {
  'format-volume': ['all that is on the volume'],
  'clear-disk': ['all that is on the disk'],
  'initialize-disk': ["the disk's table of partitions"],
  'remove-partition': ['all that is on the partition'],
  'remove-virtualdisk': ['all that is on the virtual disk'],
  'remove-storagepool': ['all that is in the storage pool'],
  'clear-recyclebin': ['all that is in the Recycle Bin'],
  format: ['all that is on the volume', /(?:^| )[a-z]:/i],
  diskpart: ['all that is on the disk', /\b(?:clean|format|delete)\b/i],
  vssadmin: ['the shadow copies that Windows restores files from', /^delete /i],
  wbadmin: ['the backups that Windows keeps', /^delete /i],
  reg: ['what the registry keeps under that key', /^delete /i],
  wsl: ['all the files of that Linux distribution', /^--unregister /],
}

const LOOKS: Record<string, string> = {
  vssadmin: 'vssadmin list shadows',
  wbadmin: 'wbadmin get versions',
  reg: 'reg export /?',
  wsl: 'wsl --list --verbose',
}

export const windowsSystemRule: Rule = {
  id: 'windows.system',
  programs: Object.keys(DESTROYERS),
  loses: "Everything on a disk, partition or volume, Windows' own backups, registry keys, and a WSL distribution.",
  advice: 'Check what is there, as with `Get-Volume`, and let the user run this.',
  holds: [
    "pwsh -c 'Format-Volume -DriveLetter D'",
    "pwsh -c 'Get-Disk 1 | Clear-Disk -RemoveData'",
    "cmd /c 'format D: /q'",
    'echo clean | diskpart',
    'wsl --unregister Ubuntu',
  ],
  passes: ["pwsh -c 'Format-Volume -DriveLetter D -WhatIf'", 'echo list disk | diskpart', 'wsl --list'],

  async read({ program, args, stdin }, { files }) {
    const [what = '', when] = DESTROYERS[program] ?? []
    const file = args[args.findIndex((arg) => /^\/+s$/i.test(arg)) + 1]
    const script = program !== 'diskpart' ? undefined : file ? await files.read(file) : (await stdin.read()).text
    const isUnread = script !== undefined && (!isKnown(script) || (script === '' && file !== undefined))
    if (args.some((arg) => /^[-/]\?$/.test(arg)) || (when && !isUnread && !when.test(script ?? args.join(' '))))
      return NOTHING
    return { effects: [{ kind: 'destroy', what }], safer: LOOKS[program] ?? 'powershell -Command Get-Volume' }
  },
}
