// Reads the packs of modules that a call uses, with V8's compiled code for each. `scripts/packs.ts` makes them.

import fs from 'node:fs'
import vm from 'node:vm'
import { digest } from '../core/text/digest.ts'
import { type Makers, type Pack, registry } from './registry.ts'

declare const BUILD: string
declare const OFFSETS: readonly number[]
declare const PACK_OF: readonly number[]

const filename = `${__dirname}/modules-${BUILD}.js`
/** V8 refuses code that was compiled under other flags. */
const flags = process.env.NODE_OPTIONS ? `-${digest(process.env.NODE_OPTIONS)}` : ''
/** Starts with the offsets of each pack's code, as 32-bit numbers. */
const cachePath = `${__dirname}/modules-${BUILD}-${process.versions.v8}${flags}.cache`
const HEADER_BYTES = OFFSETS.length * 4

/** A damaged header may say anything. */
const LONGEST_READ = 1 << 24

const scripts: vm.Script[] = []
const makers: Makers[] = []
let sources: number | undefined
const cache = fs.existsSync(cachePath) ? fs.openSync(cachePath, 'r') : undefined
/** Serves every read, since fresh memory is slow to touch. */
let buffer = Buffer.allocUnsafeSlow(1 << 19)
const cacheOffsets = new Uint32Array(buffer.buffer.slice(0, read(cache, 0, HEADER_BYTES)?.length ?? 0))

export const modules = registry((key) => {
  const pack = PACK_OF[Number.parseInt(key.slice(1), 36)] ?? 0
  makers[pack] ??= load(pack)
  return makers[pack]
})

/** Good until the next read. Undefined unless the file has all of that range. */
function read(file: number | undefined, from = 0, to = 0): Buffer | undefined {
  const length = to - from
  if (file === undefined || length <= 0 || length > LONGEST_READ) return undefined
  if (length > buffer.length) buffer = Buffer.allocUnsafeSlow(length)
  return fs.readSync(file, buffer, 0, length, from) === length ? buffer.subarray(0, length) : undefined
}

function load(pack: number): Makers {
  sources ??= fs.openSync(filename, 'r')
  const source = read(sources, OFFSETS[pack], OFFSETS[pack + 1])?.toString('latin1')
  if (!source) throw new Error(`${filename} is cut short`)
  const cachedData = read(cache, cacheOffsets[pack], cacheOffsets[pack + 1])
  scripts[pack] = new vm.Script(source, { filename, cachedData })
  return (scripts[pack].runInThisContext() as Pack)(modules, require, __dirname)
}

export function isCached(): boolean {
  return scripts.some(({ cachedDataRejected }) => cachedDataRejected === false)
}

/** Keeps what has been compiled once `warmUp` has run. */
export async function writeCache(warmUp: () => Promise<void>): Promise<void> {
  fs.accessSync(__dirname, fs.constants.W_OK)
  await warmUp()
  const codes = OFFSETS.map((_, pack) => scripts[pack]?.createCachedData() ?? Buffer.alloc(0))
  let at = HEADER_BYTES
  const offsets = Uint32Array.from(codes, ({ length }) => {
    at += length
    return at - length
  })
  const draft = `${cachePath}.${process.pid}`
  fs.writeFileSync(draft, Buffer.concat([new Uint8Array(offsets.buffer), ...codes]), { flush: true })
  fs.renameSync(draft, cachePath)
}
