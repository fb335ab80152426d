import { baseName, parentOf, resolveFrom } from '../paths.ts'

const PHASE_FILE = /^(?:phase|step|stage|milestone|sprint|part|task)s?(?:[\d\s._-].*)?\.md$/i

/** The path of the phase file that a link in the plan leads to, if it leads to one. */
export function phaseFileOf(link: string, planPath: string): string | undefined {
  if (/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(link)) return undefined
  const target = decoded(link.replace(/[#?].*/, ''))
  return PHASE_FILE.test(baseName(target)) ? resolveFrom(parentOf(planPath), target) : undefined
}

function decoded(link: string): string {
  try {
    return decodeURIComponent(link)
  } catch {
    // A percent sign that starts no escape is part of the name.
    return link
  }
}
