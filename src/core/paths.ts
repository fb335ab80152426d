// Paths in the core use forward slashes. On Windows they start with a drive (`C:/work`) or a share (`//server/x`).

import type { Platform } from './host.ts'

const WINDOWS_ROOT = /^(?:[A-Z]:(?:\/|$)|\/\/[^/]+\/[^/]+\/?)/

/** Turns a path as Windows, Git Bash or Cygwin spell it into the core's form. Elsewhere a backslash is a letter. */
export function fromNative(path: string, platform: Platform): string {
  if (platform !== 'windows') return path.startsWith('//') ? path.replace(/^\/+/, '/') : path
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:(?:\/cygdrive)?\/([a-z])|([a-z]):)(?:\/|$)/i, (_, a, b) => `${(a ?? b).toUpperCase()}:/`)
}

/** The leading `/`, `C:/` or `//server/share/`; empty for a relative path. */
export function rootOf(path: string): string {
  if (path[0] === '/' && path[1] !== '/') return '/'
  if (path[0] !== '/' && path[1] !== ':') return ''
  const root = WINDOWS_ROOT.exec(path)?.[0] ?? (path[0] === '/' ? '/' : '')
  return root === '' || root.endsWith('/') ? root : `${root}/`
}

export function namesOf(path: string): string[] {
  return path
    .slice(rootOf(path).length)
    .split('/')
    .filter((name) => name !== '' && name !== '.')
}

export function child(folder: string, name: string): string {
  if (name === '') return folder
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`
}

export function parentOf(path: string): string {
  const root = rootOf(path)
  const cut = path.lastIndexOf('/')
  return cut < root.length ? root : path.slice(0, cut)
}

export function baseName(path: string): string {
  let end = path.length
  while (end > 0 && path[end - 1] === '/') end--
  return path.slice(path.lastIndexOf('/', end - 1) + 1, end)
}

/** Folds `.` and `..` by their spelling, without asking the disk about links. */
export function normalize(path: string): string {
  const names: string[] = []
  for (const name of namesOf(path)) {
    if (name === '..') names.pop()
    else names.push(name)
  }
  return rootOf(path) + names.join('/')
}

export function resolveFrom(folder: string, path: string): string {
  return normalize(rootOf(path) === '' ? child(folder, path) : path)
}

/** True for the folder itself too. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false
  return path.length === folder.length || folder.endsWith('/') || path[folder.length] === '/'
}

/** The part of `path` below `folder`, which must contain it. */
export function below(path: string, folder: string): string {
  return path.slice(folder.endsWith('/') ? folder.length : folder.length + 1)
}

/** The path itself, then each folder above it. */
export function ancestorsOf(path: string): string[] {
  const all = [path]
  for (let at = path, up = parentOf(at); up !== at && up !== ''; at = up, up = parentOf(at)) all.push(up)
  return all
}
