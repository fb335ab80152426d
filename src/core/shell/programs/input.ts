import { joinStreams, lazyStream, type Stream } from '../stream.ts'
import type { Call, Files, World } from '../world.ts'

export function fileStream(path: string, files: Files): Stream {
  const file = [files.absolute(path)]
  return { ...lazyStream(() => files.read(path)), sources: file, copies: file }
}

/** What a filter reads: the files it names, or else its standard input. */
export function inputOf(call: Call, paths: readonly string[], world: World): Stream {
  if (paths.length === 0) return call.stdin
  const files = world.filesAt(call)
  return joinStreams(
    paths.map((path) => (path === '-' ? call.stdin : (call.pipes.get(path) ?? fileStream(path, files)))),
  )
}
