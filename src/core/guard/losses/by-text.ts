// Judges a step whose disk cannot be seen: on another machine, or in an event that does not say where it runs.

import { baseName, isWithin, namesOf, parentOf, resolveFrom } from '../../paths.ts'
import { containerKind, VOLUMES_FOLDER } from '../../shell/programs/containers.ts'
import { ANY, isKnown, UNSEEN_CWD, UNSEEN_HOME } from '../../shell/unknown.ts'
import { type FileEffect, type GitEffect, isDestructive, isGitEffect } from '../effects.ts'
import { isInTempFolder, isSystemPath } from '../places.ts'
import type { Step } from '../timeline.ts'
import type { Loss } from './loss.ts'
import { isHomeCache, isKeepsake, isToolFolderName, looksReplaceable } from './replaceable.ts'

/** The files that define a `meta` workspace of many repositories. */
export const META_FILE = /^\.meta(?:\.ya?ml)?$/

/** In a container, where volumes and the project are usually mounted. */
const MOUNTED =
  /^\/(?:var\/lib\/(?!apt|dpkg|apk)|(?:mnt|bitnami)\/)|\/(?:data|pgdata|db|uploads?|storage|media|backups?|volumes?|\.git)(?:\/|$)|\/src$|^\/(?:var\/www(?:\/html)?|usr\/src\/app)$/
const CLEANED_UP = /\/\.?(?:te?mp|caches?|logs?|framework)(?:\/|$)/

export function lossByText({ effect, site }: Step): Loss | undefined {
  if (!isDestructive(effect)) return undefined
  if (effect.kind === 'doubt') return effect
  const isRemote = site.machine !== undefined
  const container = containerKind(site.machine ?? '')
  const isOnVolume = 'path' in effect && isWithin(effect.path, VOLUMES_FOLDER)
  if (container === 'throwaway' && effect.kind !== 'destroy' && !isOnVolume) return undefined
  if ('path' in effect && effect.path[0] === ANY) return unknownTarget(effect.path, site.cwd)
  let what: string | undefined
  if (effect.kind === 'destroy') what = effect.what
  else if (isGitEffect(effect)) what = gitLoss(effect, isRemote)
  else if ('path' in effect) what = container ? containerLoss(effect) : fileLoss(effect, isRemote)
  return what === undefined ? undefined : { kind: 'other', what: isRemote ? `on ${site.machine}: ${what}` : what }
}

/** For a path that could be anywhere. */
export function unknownTarget(path: string, cwd: string): Loss | undefined {
  if (isToolFolderName(baseName(path)) || /\.log$/.test(path)) return undefined
  const ifEmpty = path.replaceAll(ANY, '')
  const hint = ifEmpty[0] === '/' && isKnown(cwd) ? `; if that is empty, the target is ${ifEmpty}` : ''
  return { kind: 'doubt', cause: `its target depends on a value that is not known until it runs${hint}` }
}

/** All that is in a folder is as much as the folder. */
function withoutWildcards(target: string): string {
  let path = target
  while (/^\.?[\ufffe\uffff.]+$/.test(baseName(path))) path = parentOf(path)
  return path
}

/** Most of a container's files come from its image, so only what looks like its data counts. */
function containerLoss(effect: Extract<FileEffect, { path: string }>): string | undefined {
  const path = withoutWildcards(effect.path)
  if (effect.kind === 'permissions' || isInTempFolder(path) || looksReplaceable(path)) return undefined
  if (isKeepsake(path)) return effect.path
  const isWholePlace =
    effect.kind === 'delete' && effect.isRecursive && (isWithin(UNSEEN_CWD, path) || namesOf(path).length <= 1)
  return (isWholePlace || MOUNTED.test(path)) && !CLEANED_UP.test(path) ? effect.path : undefined
}

function fileLoss(effect: Extract<FileEffect, { path: string }>, isRemote: boolean): string | undefined {
  const path = withoutWildcards(effect.path)
  if (effect.kind === 'permissions') {
    return isSystemPath(path) ? `the owners and modes of all that is in ${effect.path}` : undefined
  }
  const isWholePlace = isWithin(UNSEEN_CWD, path) || isSystemPath(path)
  if (!isWholePlace && (isInTempFolder(path) || isHomeCache(path, UNSEEN_HOME))) return undefined
  if (isRemote) return looksReplaceable(path) && !isWithin(UNSEEN_HOME, path) ? undefined : effect.path
  const name = baseName(path)
  const isDelete = effect.kind === 'delete'
  const isPrecious =
    name === '.git' || META_FILE.test(name) || (parentOf(path) === UNSEEN_HOME && !looksReplaceable(path))
  const isVague = path.includes(ANY) && !looksReplaceable(path)
  return isKeepsake(path) || isPrecious || isVague || (isDelete && isWholePlace)
    ? `whatever is unsaved in \`${effect.path}\``
    : undefined
}

function gitLoss(effect: GitEffect, isRemote: boolean): string | undefined {
  switch (effect.kind) {
    case 'discard': {
      if (effect.needsMerge) return undefined
      const isBroad = (pathspec: string): boolean =>
        !isKnown(pathspec) || /^:|\*/.test(pathspec) || isWithin(UNSEEN_CWD, resolveFrom(UNSEEN_CWD, pathspec))
      const isCertain = effect.pathspecs.length > 1 || !effect.mayStartWithRevision
      const isHeld = effect.pathspecs.length === 0 || effect.pathspecs.some(isBroad) || (isRemote && isCertain)
      return isHeld ? 'any uncommitted changes' : undefined
    }
    case 'clean':
      return effect.needsConfig ? undefined : 'any untracked files'
    case 'drop-stash':
      return 'the stashed changes'
    case 'remove-worktree':
      return effect.isForced ? `any uncommitted changes in ${effect.name}` : undefined
    case 'set-ref':
    case 'drop-ref':
      return `any commits that only ${effect.ref.replace(/^refs\/\w+\//, '')} has`
    case 'push':
      return effect.updates.some(({ from, force }) => from === '' || force === 'plain')
        ? 'any commits that only the remote has'
        : undefined
    default:
      return 'the history that would undo a reset or a rebase'
  }
}
