// How the agent worked in a `meta` workspace of many repositories.

import type { Lapse, Metric } from './metric.ts'
import type { ShellCall } from './shell-calls.ts'

const EARLY_RANK = 3
const STATUS_REACH = 10

function at({ call }: ShellCall): Pick<Lapse, 'atMs' | 'command'> {
  return { atMs: call.atMs, command: call.label }
}

export const metaCommands: Metric = {
  id: 'meta_command',
  title: 'Meta-command ratio',
  weight: 5,
  judge({ isMetaWorkspace, shellCalls }) {
    if (!isMetaWorkspace) return undefined
    const git = shellCalls.filter(({ isGit }) => isGit)
    return git
      .filter(({ isMetaGit }) => !isMetaGit)
      .map((bare) => ({
        share: 1 / git.length,
        ...at(bare),
        what: 'Bare git reaches only one repository of the workspace.',
        advice: 'Use `meta git` in place of `git`.',
      }))
  },
}

export const workspaceDiscovery: Metric = {
  id: 'workspace_discovery',
  title: 'Workspace discovery',
  weight: 4,
  judge({ isMetaWorkspace, shellCalls, conversation }) {
    if (!isMetaWorkspace) return undefined
    const advice = `Run \`meta context\` among the first ${EARLY_RANK} commands.`
    const first = shellCalls.find(({ discovers }) => discovers)
    if (first) {
      const what = `The workspace was first looked at in command ${first.rank}.`
      return first.rank <= EARLY_RANK ? [] : [{ share: 0.5, ...at(first), what, advice }]
    }
    const start = shellCalls[0] ? at(shellCalls[0]) : { atMs: conversation.events[0]?.atMs ?? 0, command: '' }
    return [{ share: 1, ...start, what: 'Work began without a look at the workspace, and none followed.', advice }]
  },
}

export const crossRepoAwareness: Metric = {
  id: 'cross_repo_awareness',
  title: 'Cross-repo awareness',
  weight: 4,
  judge({ isMetaWorkspace, shellCalls }) {
    if (!isMetaWorkspace) return undefined
    const commits = shellCalls.filter(({ commits }) => commits)
    const isInformed = ({ rank }: ShellCall): boolean =>
      shellCalls.slice(Math.max(0, rank - 1 - STATUS_REACH), rank - 1).some(({ checksStatus }) => checksStatus)
    return commits
      .filter((commit) => !isInformed(commit))
      .map((commit) => ({
        share: 1 / commits.length,
        ...at(commit),
        what: `None of the ${STATUS_REACH} commands before this commit looked at the other repositories.`,
        advice: 'Run `meta git status` or `meta git diff` before committing.',
      }))
  },
}
