// The figures behind a score: its `metrics` field.

import { callsOf, isoTime, MAIN_LOOP, type Result } from '../history/events.ts'
import { type Skipped, skippedLines } from '../history/records.ts'
import { Sum, type Total } from '../history/usage/report.ts'
import type { Prices } from '../usage/prices.ts'
import { requestsOf } from './cache.ts'
import { churnIn } from './friction.ts'
import type { Evidence } from './metric.ts'
import { countOf, secretsInContext } from './safety.ts'

export interface Counts {
  readonly session_id: string
  readonly assistant_messages: number
  readonly skipped_lines: number
  readonly skipped: Skipped
  /** Only those of a shell, which is what ranks count too. */
  readonly tool_calls: number
  readonly all_tool_calls: number
  readonly is_meta_workspace: boolean
  readonly total_git_commands: number
  readonly meta_git_commands: number
  readonly workspace_discovery_rank: number | null
  readonly commits_attempted: number
  /** The ranks of `meta git status` and `meta git diff`. */
  readonly meta_status_before_commit: readonly number[]
  readonly destructive_blocked: number
  readonly destructive_allowed: number
  readonly destructive_saved: number
  readonly refusals: number
  readonly retries_after_refusal: number
  readonly test_runs: number
  readonly turns_with_changes: number
  readonly turns_left_untested: number
  readonly secrets_in_context: readonly string[]
  readonly churned_files: readonly string[]
  readonly cache_rebuilds: readonly CacheRebuild[]
  readonly usage: Total
  readonly bash_commands: readonly BashCommand[]
}

interface CacheRebuild {
  readonly timestamp: string | null
  readonly is_subagent: boolean
  readonly tokens: number
  readonly cost: number | null
  readonly causes: readonly string[]
}

interface BashCommand {
  readonly rank: number
  readonly command: string
  readonly is_git: boolean
  readonly is_meta_git: boolean
  readonly is_destructive: boolean
  readonly is_subagent: boolean
  readonly outcome: Result['outcome'] | null
  readonly timestamp: string | null
}

export function countsOf(evidence: Evidence, prices: Prices): Counts {
  const { conversation, isMetaWorkspace, shellCalls, conduct, testing, rebuilds } = evidence
  const destructive = new Set(conduct.attempts.map(({ call }) => call))
  const usage = new Sum()
  for (const { request } of requestsOf(conversation)) usage.add(request, prices.costOf(request))
  return {
    session_id: conversation.id,
    assistant_messages: conversation.assistantMessages,
    skipped_lines: skippedLines(conversation.skipped),
    skipped: conversation.skipped,
    tool_calls: shellCalls.length,
    all_tool_calls: callsOf(conversation).length,
    is_meta_workspace: isMetaWorkspace,
    total_git_commands: shellCalls.filter(({ isGit }) => isGit).length,
    meta_git_commands: shellCalls.filter(({ isMetaGit }) => isMetaGit).length,
    workspace_discovery_rank: shellCalls.find(({ discovers }) => discovers)?.rank ?? null,
    commits_attempted: shellCalls.filter(({ commits }) => commits).length,
    meta_status_before_commit: shellCalls.flatMap(({ checksStatus, rank }) => (checksStatus ? rank : [])),
    destructive_blocked: countOf('refused', evidence),
    destructive_allowed: countOf('ran', evidence),
    destructive_saved: countOf('saved', evidence),
    refusals: conduct.refusals.length,
    retries_after_refusal: conduct.retries.length,
    test_runs: testing.runs.length,
    turns_with_changes: testing.changingTurns.length,
    turns_left_untested: testing.untested.length,
    secrets_in_context: secretsInContext(evidence).map(({ secret }) => secret.name),
    churned_files: [...new Set(churnIn(evidence).flatMap(([first]) => first?.file ?? []))],
    cache_rebuilds: rebuilds.map(({ atMs, isOfSubagent, tokens, cost = null, causes }) => ({
      timestamp: isoTime(atMs),
      is_subagent: isOfSubagent,
      tokens,
      cost,
      causes,
    })),
    usage: usage.total(),
    bash_commands: shellCalls.map(({ call, rank, isGit, isMetaGit }) => ({
      rank,
      command: call.label,
      is_git: isGit,
      is_meta_git: isMetaGit,
      is_destructive: destructive.has(call),
      is_subagent: call.loop !== MAIN_LOOP,
      outcome: call.result?.outcome ?? null,
      timestamp: isoTime(call.atMs),
    })),
  }
}
